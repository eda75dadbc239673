"""A test's sensitivity and specificity, read from the text that was typed for them."""

import re
from functools import lru_cache

from betadesk.core import Beta, Counts, Point
from betadesk.core.elicitation import MOST_SHAPE, StatementError, from_mode
from betadesk.core.sampling.imperfect_test import LEAST_ACCURACY_SHAPE, Accuracy, Assay
from betadesk.findings.shown_numbers import percent, shape
from betadesk.findings.typed_numbers import read_number, read_rate, read_ratio
from betadesk.refusal import Refusal

FORMS = "“95%”, “103 of 122” or “most likely 90%, 95% sure above 80%”"
LARGEST_POOL = 10_000
_LONGEST = 120
_FAULTLESS = Assay(Point(1.0), Point(1.0))

_RATE = r"(\d*[.,]?\d+ ?%?)"
_STATEMENT = re.compile(
    rf"(?:(?:most likely|best guess|probably|about|mode):? )?{_RATE}[,;.]? (?:(?:and|but) )?(?:i am |i'm )?"
    rf"{_RATE} ?(?:sure|certain|confident) (?:that )?(?:it is |it's )?"
    rf"(?:(above|over|at least|more than|greater than|>)|below|under|at most|less than|<) ?{_RATE}\.?"
)
_SHAPES = re.compile(r"(?:beta ?)?[\[(](.*)[\])]")


@lru_cache(maxsize=8)
def assay_of(sensitivity: str, specificity: str, pool: int) -> Assay | None:
    """None for single samples and a test that never errs."""
    if not 1 <= pool <= LARGEST_POOL:
        raise Refusal(f"A pool has from 1 to {LARGEST_POOL:,} samples.")
    accuracies = read_accuracy(sensitivity), read_accuracy(specificity)
    if sum(each.quantile(0.99) for each in accuracies) <= 1 + 1e-9:
        raise Refusal(
            "Sensitivity and specificity must add up to more than 100%, or the test is no better than a coin. "
            "Each is the share of results that are right."
        )
    assay = Assay(*accuracies, pool)
    return None if assay == _FAULTLESS else assay


def read_accuracy(text: str) -> Accuracy:
    """A number, a validation count, a statement, or [α, β] with or without two bounds. Nothing means 100%."""
    typed = " ".join(text.lower().split())
    if len(typed) > _LONGEST:
        raise Refusal(f"That is too long. Type it like {FORMS}.")
    try:
        if match := _STATEMENT.fullmatch(typed):
            mode, certainty, bound = map(read_rate, match.group(1, 2, 4))
            return from_mode(mode, bound, certainty if match[3] else 1 - certainty)
        if match := _SHAPES.fullmatch(typed):
            return _from_shapes([read_number(each) for each in match[1].split(",")])
        if re.search(r"[a-z]", re.sub(r"\d ?(out of|of|in) ?\d[^a-z]*([a-z ]*$)?", "", typed)):
            raise Refusal(f"Type it like {FORMS}.")
        if ratio := read_ratio(typed):
            return _from_validation(Counts(*ratio))
    except StatementError as error:
        raise Refusal(error.worded(percent)) from error
    except ValueError as error:
        raise Refusal(str(error)) from error
    return Point(read_rate(typed) if typed else 1.0)


def accuracy_words(text: str) -> str:
    """As it was typed, unless that was bare numbers."""
    accuracy = read_accuracy(text)
    if not (shapes := accuracy.shapes):
        return percent(accuracy.mean())
    if not text.lstrip().startswith(("[", "(")):
        return " ".join(text.split())
    low, high = accuracy.bounds()
    cut = "" if (low, high) == (0, 1) else f" from {percent(low)} to {percent(high)}"
    return f"Beta({shape(shapes[0])}, {shape(shapes[1])}){cut}"


def _from_validation(counts: Counts) -> Beta:
    if not counts.trials:
        raise Refusal("A validation needs at least one sample.")
    return Beta(1, 1).update(counts)


def _from_shapes(numbers: list[float]) -> Beta:
    if len(numbers) not in (2, 4):
        raise Refusal("Give a Beta as [α, β], or as [α, β, low, high].")
    if not all(LEAST_ACCURACY_SHAPE <= shape <= MOST_SHAPE for shape in numbers[:2]):
        raise Refusal(f"The shapes of a test's accuracy lie between {LEAST_ACCURACY_SHAPE} and {MOST_SHAPE:,.0f}.")
    return Beta(*numbers)
