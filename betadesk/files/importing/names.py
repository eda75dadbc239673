"""What the names of columns suggest."""

import re

from betadesk.study.outcome_words import FAMILIES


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
    " cohort class method subject participant id index trial name date day time age year month week file"
)
SUCCESSES = _set("successes k x hits heads wins conversions events defects defective defectives positives passes")
TRIALS = _set("trials n total attempts tosses flips size visitors tested inspected")
FREQUENCY = _set("count counts freq frequency anzahl häufigkeit effectif frecuencia")
AMOUNT = FREQUENCY | TRIALS | _set("number num weight weights qty quantity cases patients people subjects times")
# Beside a list of outcomes, the numbers in these are no counts of them.
IDENTIFIER = _set("id index nr no trial subject participant date day time age year")
MEASUREMENT = _set(
    "mean average avg median sd se min max score points rt ms latency duration weight height dose price cost value code"
    " expected residual cumulative cum"
)
# These are as often a value of such a column as its name.
LEVELS = _set("male female treatment treated control")
CUMULATIVE = _set("cumulative cum running")
CONTROL = _set("control placebo baseline original")
_PERCENT = _set("percent percentage percentages pct perc cent prozent pourcentage pourcent porcentaje percentuale")
_SHARE = _PERCENT | _set("rate proportion prop share fraction anteil quote taux tasa")
_NEGATIONS = _set("not no non nicht kein keine pas sans sin un in")
_OCCASIONS = _set("before after pre post pretest posttest baseline followup follow t time visit wave vorher nachher")
_FATES = _set("cured survived alive recovered improved died dead ill sick healthy good bad defective")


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


def is_percentage(name: str) -> bool:
    return "%" in name or suggests(name, _PERCENT)


def is_share(name: str) -> bool:
    return is_percentage(name) or suggests(name, _SHARE) or bool(re.search(r"per[ _]?10", name, re.IGNORECASE))


def is_share_of_successes(name: str) -> bool:
    """As "Pass %" and "Conversion rate" are, and "Fail %" and "Growth rate" are not. A bare "%" may be of all rows."""
    successes = SUCCESSES.union(*(family.success for family in FAMILIES), OUTCOME - {"fail", "failed"})
    subject = words_of(name) - _SHARE - {"per", "of"}
    return subject <= successes if subject else words_of(name) == {"rate"}


def is_opposite(first: str, second: str) -> bool:
    """Whether two names look like the two outcomes, as "Cured" and "Not cured" do. This only serves a guess."""
    ours, theirs = words_of(first), words_of(second)
    is_negated = bool(ours ^ theirs) and ours ^ theirs <= _NEGATIONS
    is_prefixed = second.casefold() in (negation + first.casefold() for negation in _NEGATIONS)
    is_paired = any(
        ours - theirs <= set(one) and theirs - ours <= set(other) and bool(ours - theirs) and bool(theirs - ours)
        for family in FAMILIES
        for one, other in (family, family[::-1])
    )
    stems = {re.sub(r"[+\-−–]", "±", name) for name in (first, second)}
    is_signed = len(stems) == 1 and ("+" in first) != ("+" in second)
    return is_negated or is_prefixed or is_paired or is_signed or (suggests(first, _FATES) and suggests(second, _FATES))


def are_repeated_measures(columns: list[str]) -> bool:
    """As "Before" and "After" are. Other columns that stand side by side may be lists that have nothing in common."""
    return any(suggests(name, _OCCASIONS) for name in columns)


def is_known(name: str) -> bool:
    return suggests(name, OUTCOME | DESCRIPTOR | SUCCESSES | AMOUNT)
