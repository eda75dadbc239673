"""The cells of one column, dictionary-encoded, so that a text is stored and interpreted once however often it occurs.

Numbers are held with a decimal point and no grouping, and dates as ISO 8601. A blank is the empty text.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from betadesk.core import Floats

Kind = Literal["number", "date", "text"]
Codes = NDArray[np.int32]
Texts = NDArray[Any]
TEXT = np.dtypes.StringDType()
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?")

MOST_SHARED_TEXTS = 300_000
"""Among more than these, looking for the same text twice costs more than it saves."""

_Meaning = TypeVar("_Meaning")
_MEANINGS_KEPT = 6
# Numpy holds the interpreter's lock while it reads text, so it gets a few milliseconds' worth at a time.
_BLOCK = 20_000
_SAMPLED = 50


class Dictionary:
    """The texts that some cells choose from. A text may be in it twice, or be chosen by none."""

    def __init__(self, texts: Texts | Sequence[str]) -> None:
        # Each array of text has a dtype of its own, so asarray would copy it.
        self.texts: Texts = texts if isinstance(texts, np.ndarray) and texts.dtype == TEXT else np.asarray(texts, TEXT)
        self._meanings: dict[Hashable, Any] = {}

    def interpreted(self, key: Hashable, interpret: Callable[["Dictionary"], _Meaning]) -> _Meaning:
        """Remembered under `key`."""
        if (meaning := self._meanings.get(key)) is None:
            meaning = interpret(self)
            self._meanings = dict([*self._meanings.items(), (key, meaning)][-_MEANINGS_KEPT:])
        return meaning

    def blocks(self) -> Iterable[Texts]:
        for start in range(0, max(len(self.texts), 1), _BLOCK):
            yield self.texts[start : start + _BLOCK]

    def numbers(self) -> Floats:
        """NaN where there is none."""
        return self.interpreted("numbers", lambda _: np.concatenate([_numbers(block) for block in self.blocks()]))

    def seconds(self) -> Floats:
        """Of dates, since 1970. NaN where there is none."""
        return self.interpreted("seconds", lambda _: np.concatenate([_seconds(block) for block in self.blocks()]))

    def values(self, kind: Kind) -> Floats:
        return self.seconds() if kind == "date" else self.numbers()

    def labels(self) -> tuple[tuple[str, ...], Codes]:
        """The different texts, and the place of each text among them."""
        return self.interpreted("labels", lambda _: _labelled(self.blocks()))


def _labelled(blocks: Iterable[Texts]) -> tuple[tuple[str, ...], Codes]:
    places: dict[str, int] = {}
    codes = [np.array([places.setdefault(text, len(places)) for text in block.tolist()], np.int32) for block in blocks]
    return tuple(places), np.concatenate(codes)


def ranks_of(dictionaries: Sequence[Dictionary]) -> Floats:
    """Of all their texts, end to end, in alphabetical order whatever the letter case. A blank has NaN.

    A sample sort: sorting a million texts in one call would hold the interpreter's lock for a third of a second.
    """
    folded = [np.strings.lower(block) for each in dictionaries for block in each.blocks()]
    texts = np.concatenate(folded)
    sample = sorted(texts[:: _BLOCK // _SAMPLED].tolist())
    bucket_of = partial(bisect_left, sample[_SAMPLED::_SAMPLED])
    buckets = np.concatenate([np.fromiter(map(bucket_of, block.tolist()), np.int16) for block in folded])
    ranks, start = np.empty(len(texts)), 0
    for places in np.split(np.argsort(buckets, kind="stable"), np.cumsum(np.bincount(buckets))):
        own = texts[places].tolist()
        rank_of = {text: rank if text else np.nan for rank, text in enumerate(sorted(set(own)), start)}
        ranks[places], start = [rank_of[text] for text in own], start + len(rank_of)
    return ranks


def _converted(texts: Texts, convert: Callable[[Texts], Floats]) -> Floats:
    """All at once, or else by halves, which finds the few texts that are no values."""
    try:
        return convert(texts)
    except ValueError:
        half = len(texts) // 2
        return (
            np.concatenate([_converted(texts[:half], convert), _converted(texts[half:], convert)])
            if half
            else np.array([np.nan])
        )


def _numbers(texts: Texts) -> Floats:
    numbers, can_be = np.full(len(texts), np.nan), np.strings.isdecimal(np.strings.slice(texts, -1, None))
    numbers[can_be] = _converted(texts[can_be], lambda some: some.astype(float))
    return numbers


def _seconds(texts: Texts) -> Floats:
    seconds, can_be = (
        np.full(len(texts), np.nan),
        np.array([bool(ISO_DATE.fullmatch(text)) for text in texts.tolist()], bool),
    )
    seconds[can_be] = _converted(texts[can_be], lambda some: some.astype("datetime64[s]").astype(float))
    return seconds


@dataclass(frozen=True, eq=False)
class Cells:
    """Row i holds `dictionary.texts[codes[i]]`."""

    dictionary: Dictionary
    codes: Codes

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Cells":
        places: dict[str, int] = {}
        codes = np.array([places.setdefault(text, len(places)) for text in texts], np.int32)
        return cls(Dictionary(list(places)), codes)

    @classmethod
    def of_counts(cls, counts: NDArray[np.int64], unknown: str = "") -> "Cells":
        """A negative one is `unknown`."""
        if counts.max(initial=0) < len(counts):
            # Sorting would take a fifth of the time of importing a large file.
            is_used = np.bincount(places := np.maximum(counts, -1) + 1) > 0
            distinct, codes = np.flatnonzero(is_used) - 1, (np.cumsum(is_used, dtype=np.int32) - 1)[places]
        else:
            distinct, codes = np.unique(counts, return_inverse=True)
        return cls(Dictionary(np.where(distinct < 0, unknown, distinct.astype(TEXT))), codes.astype(np.int32))

    @classmethod
    def repeating(cls, text: str, size: int) -> "Cells":
        """They take no memory."""
        return cls(Dictionary([text]) if text else _BLANK, np.broadcast_to(np.int32(0), size))

    @classmethod
    def join(cls, pieces: Sequence["Cells"]) -> "Cells":
        if len({piece.dictionary for piece in pieces}) == 1:
            return cls(pieces[0].dictionary, np.concatenate([piece.codes for piece in pieces]))
        pieces = [piece.compacted() for piece in pieces]
        starts = np.cumsum([0, *(len(piece.dictionary.texts) for piece in pieces)]).tolist()
        if starts[-1] > MOST_SHARED_TEXTS:
            texts = np.empty(starts[-1], TEXT)
            for piece, start in zip(pieces, starts, strict=False):
                for at, block in enumerate(piece.dictionary.blocks()):
                    texts[start + at * _BLOCK :][: len(block)] = block
            codes = [piece.codes + start for piece, start in zip(pieces, starts, strict=False)]
            return cls(Dictionary(texts), np.concatenate(codes))
        shared = cls.sharing(pieces)
        return cls(shared[0].dictionary, np.concatenate([piece.codes for piece in shared]))

    @classmethod
    def sharing(cls, pieces: Sequence["Cells"]) -> list["Cells"]:
        """The same cells, with one dictionary for all."""
        dictionaries = list(dict.fromkeys(piece.dictionary for piece in pieces))
        texts, codes = _labelled(block for each in dictionaries for block in each.blocks())
        ends = np.cumsum([len(each.texts) for each in dictionaries])
        recodings, shared = dict(zip(dictionaries, np.split(codes, ends[:-1]), strict=True)), Dictionary(texts)
        return [cls(shared, recodings[piece.dictionary][piece.codes]) for piece in pieces]

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, which: slice | NDArray[Any]) -> "Cells":
        return Cells(self.dictionary, self.codes[which])

    def text(self, row: int) -> str:
        return str(self.dictionary.texts[self.codes.item(row)])

    def texts(self) -> list[str]:
        texts: list[str] = self.dictionary.texts[self.codes].tolist()
        return texts

    def read_the_same(self, other: "Cells") -> bool:
        """Each pair of codes that occurs is compared once."""
        if len(self) != len(other):
            return False
        pairs = np.sort(self.codes.astype(np.int64) << 32 | other.codes)
        own, theirs = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], 1 << 32)
        return np.array_equal(self.dictionary.texts[own], other.dictionary.texts[theirs])

    def are_blank(self) -> NDArray[np.bool_]:
        return np.asarray(self.dictionary.interpreted("blank", lambda each: each.texts == "")[self.codes])

    def compacted(self) -> "Cells":
        """With only the texts that are in use."""
        used, codes = np.unique(self.codes, return_inverse=True)
        if len(used) == len(self.dictionary.texts):
            return self
        return Cells(Dictionary(self.dictionary.texts[used]), codes.astype(np.int32))


_BLANK = Dictionary([""])
