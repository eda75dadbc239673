"""What the names of columns suggest."""

import re


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


SURE_OUTCOME = _set("outcome result y success correct")
OUTCOME = SURE_OUTCOME | _set(
    "outcomes results response answer status corr acc accuracy hit pass passed fail failed win won converted conversion"
    " clicked survived died dead cured recovered defective defect event toss flip ergebnis résultat resultado"
)
# These describe who was tried or how, so they are no outcome even when coded 0 and 1.
DESCRIPTOR = _set(
    "sex gender male female group treatment treated control arm condition variant version site batch block session"
    " cohort class method subject participant id index trial name date day time age"
)
SUCCESSES = _set("successes k x hits heads wins conversions events defects defectives positives passes")
TRIALS = _set("trials n total attempts tosses flips size visitors tested inspected")
FREQUENCY = _set("count counts freq frequency anzahl häufigkeit effectif frecuencia")
AMOUNT = FREQUENCY | TRIALS | _set("number num weight weights qty quantity cases patients people subjects times")


def words_of(name: str) -> set[str]:
    """The words in a name such as "keyResp.corr" or "Number of trials"."""
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def suggests(name: str, meaning: frozenset[str]) -> bool:
    return not meaning.isdisjoint(words_of(name))


def says(name: str, meaning: frozenset[str]) -> bool:
    """Whether the name has this meaning and no other, as "Number of trials" has and "trials left" has not."""
    words = words_of(name)
    words = words - {"number", "num", "n", "of", "sample", "total", "is"} or words - {"sample"}
    return bool(words) and words <= meaning


def is_known(name: str) -> bool:
    return suggests(name, OUTCOME | DESCRIPTOR | SUCCESSES | AMOUNT)
