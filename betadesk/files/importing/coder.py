"""Numbers the different cells of a column as its blocks arrive."""

import numpy as np
from numpy.typing import NDArray

from betadesk.files.importing.grid import WORD, BlockCells
from betadesk.study.table.cells import TEXT, Codes, Texts
from betadesk.study.table.table import MAX_ROWS
from betadesk.study.trials import MAX_GROUPS

# Room for every group in several spellings.
MOST_SPELLINGS = 5 * MAX_GROUPS
# Fibonacci hashing (Knuth, The Art of Computer Programming, 6.4).
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Coder(dict[str, int]):
    """Once the different cells are very many it stores each cell, since looking it up would save nothing.

    Packed cells are first looked up all at once, in a direct-mapped cache of the dictionary.
    """

    def __init__(self, likely_rows: int) -> None:
        self._likely_rows = min(int(1.1 * likely_rows), MAX_ROWS)
        self._codes = [np.empty(0, np.int32)]
        self._texts: Texts = np.empty(0, TEXT)
        self._stored = 0
        self._slot_bits = min(likely_rows // 8 + 2, 2**16 - 1).bit_length()
        self._cached_words: list[NDArray[np.uint64]] = []
        self._cached_codes = np.full(1 << self._slot_bits, -1, np.int32)

    def __missing__(self, cell: str) -> int:
        self[cell] = code = len(self)
        return code

    def add(self, cells: BlockCells) -> None:
        if len(self) > MOST_SPELLINGS:
            self._store(cells)
        else:
            self._codes.append(self._looked_up(cells) if isinstance(cells, list) else self._through_cache(cells))

    def result(self) -> tuple[Texts, Codes]:
        texts = self._texts[: self._stored] if self._stored else np.array(list(self), TEXT)
        return texts, np.concatenate([*self._codes, np.arange(len(self), self._stored, dtype=np.int32)])

    def _looked_up(self, cells: list[str]) -> Codes:
        return np.fromiter(map(self.__getitem__, cells), np.int32, len(cells))

    def _through_cache(self, cells: NDArray[np.bytes_]) -> Codes:
        words = list(cells.view(WORD).reshape(len(cells), -1).T)
        while len(self._cached_words) < len(words):
            self._cached_words.append(np.zeros(len(self._cached_codes), WORD))
        words += [np.zeros(len(cells), WORD)] * (len(self._cached_words) - len(words))
        mixed = np.zeros(len(cells), WORD)
        for word in reversed(words):
            mixed = (mixed ^ (mixed >> 32) ^ word) * _MULTIPLIER
        slots = (mixed >> (64 - self._slot_bits)).astype(np.intp)
        codes = self._cached_codes[slots]
        for word, cached in zip(words, self._cached_words, strict=True):
            codes[cached[slots] != word] = -1
        if len(missed := np.flatnonzero(codes < 0)):
            codes[missed] = self._looked_up(cells[missed].astype(TEXT).tolist())
            # Of several cells that share a slot, one must get all of it.
            missed = missed[np.unique(slots[missed], return_index=True)[1]]
            self._cached_codes[slots[missed]] = codes[missed]
            for word, cached in zip(words, self._cached_words, strict=True):
                cached[slots[missed]] = word[missed]
        return codes

    def _store(self, cells: BlockCells) -> None:
        start = self._stored or len(self)
        if (end := start + len(cells)) > len(self._texts):
            grown = np.empty(max(2 * end, self._likely_rows), TEXT)
            grown[:start] = self._texts[:start] if self._stored else list(self)
            self._texts = grown
        self._texts[start:end], self._stored = cells, end
