"""The words that people write for outcomes, and the names that answers then use."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from betadesk.findings.shown_numbers import plain
from betadesk.refusal import Refusal
from betadesk.study.outcomes import LONGEST_NAME, Outcomes
from betadesk.study.roles import Roles
from betadesk.study.table.table import Table

MISSING = frozenset(
    {"", ".", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "null", "#null!", "missing", "(blank)"}
)
# Headings that do not say what was counted.
_BLAND = frozenset(
    [
        "x",
        "y",
        "k",
        "s",
        "r",
        "z",
        "n",
        "outcome",
        "outcomes",
        "result",
        "results",
        "response",
        "responses",
        "answer",
        "value",
        "data",
        "success",
        "successes",
        "events",
        "count",
        "counts",
        "status",
        "trial",
        "trials",
        "yes",
    ]
)
# These cannot follow "not", as "returned" and "bought" can.
_PAST_VERBS = {"came": "come", "went": "go", "had": "have", "took": "take", "gave": "give", "saw": "see", "ate": "eat"}
_PAST_VERBS |= {"fell": "fall", "grew": "grow", "broke": "break", "ran": "run", "knew": "know", "chose": "choose"}
_PAST_VERBS |= {"got": "get", "said": "say", "drank": "drink", "wore": "wear", "became": "become", "forgot": "forget"}


class Family(NamedTuple):
    """Spellings of one pair of outcomes, of which custom makes the first the success."""

    success: list[str]
    failure: list[str]

    @property
    def words(self) -> list[str]:
        return self.success + self.failure


FAMILIES = tuple(
    Family(*(side.split() for side in pair.split("/")))
    for pair in (
        "yes y 1 true t ja j oui sí si sì sim да 是 wahr vrai verdadero / no n 0 false f nein nee non não нет 否"
        " falsch faux falso",
        "correct right / incorrect wrong error",
        "success successes successful s / failure failures fail failed unsuccessful f",
        "pass passed passes p / fail failed fails f",
        "heads head h / tails tail t",
        "hit hits / miss misses",
        "win won wins w / loss lost lose losses l",
        "positive pos + / negative neg -",
        "present / absent",
        "✓ ✔ / ✗ ✘",
    )
)


def family_of(keys: Collection[str]) -> Family | None:
    """The family that explains most of these values, unless an equally good one disagrees: is T true, or tails?"""
    fits = [[word for word in family.words if word in keys] for family in FAMILIES]
    most = max(map(len, fits))
    best = [(family, fit) for family, fit in zip(FAMILIES, fits, strict=True) if len(fit) == most]
    meanings = {frozenset((word, word in family.success) for word in fit) for family, fit in best}
    return best[0][0] if most and len(meanings) == 1 else None


def outcomes_for(table: Table, roles: Roles) -> Outcomes:
    """In the column's own words: its values where they say something, and otherwise its heading."""
    arm, meaning = roles.arms[0], roles.meaning
    heading = "" if roles.is_wide else table.column(arm.columns[0]).name
    if arm.outcome is None:
        if arm.successes is None:
            return _named(opposite(heading), heading) if _is_telling(heading) else Outcomes()
        other = "" if arm.failures is None else table.column(arm.failures).name
        return _named(heading, other if _is_telling(other) else "") if _is_telling(heading) else Outcomes()
    if threshold := meaning.threshold:
        condition = f"{threshold.side} {plain(threshold.value, 10)}"
        return _named(f"{heading[:30]} {condition}".strip(), f"not {condition}")
    success, failure = ([word.casefold() for word in words] for words in (meaning.success, meaning.failure))
    yes_or_no = FAMILIES[0]
    if set(success + failure) <= set(yes_or_no.words) and (family_of(success + failure) or yes_or_no) is yes_or_no:
        is_reversed = bool(set(success) & set(yes_or_no.failure) or set(failure) & set(yes_or_no.success))
        names = _named(heading, "") if _is_telling(heading) else Outcomes()
        return Outcomes(names.failure, names.success) if is_reversed else names
    family = family_of(success + failure)
    if family and all(len(word) == 1 and word in family.words for word in success + failure):
        # H and T are heads and tails.
        first, second = (side[0].capitalize() for side in family)
        if set(success) <= set(family.success) and set(failure) <= set(family.failure):
            return Outcomes(first, second)
        if set(success) <= set(family.failure) and set(failure) <= set(family.success):
            return Outcomes(second, first)
    prefix = f"{heading[:30]} " if heading and all(word.isdecimal() for word in success + failure) else ""
    named = [prefix + _either(words) if words else "" for words in (meaning.success, meaning.failure)]
    return _named(named[0] or opposite(named[1]), named[1] if len(meaning.failure) == 1 else "")


def _is_telling(heading: str) -> bool:
    words = [
        word
        for word in heading.casefold().replace("_", " ").split()
        if word not in ("number", "of", "no.", "num", "total")
    ]
    is_numbered = len(words) == 2 and words[0] == "column" and words[1].isdecimal()
    return bool(words) and not is_numbered and not set(words) <= _BLAND and not heading.isdecimal()


def _either(words: Sequence[str]) -> str:
    return " or ".join(words[:3]) + (" …" if len(words) > 3 else "")


def opposite(name: str) -> str:
    verb, _, rest = name.partition(" ")
    if plain_verb := _PAST_VERBS.get(verb.lower()):
        return f"{'Did' if verb[0].isupper() else 'did'} not {plain_verb} {rest}".strip()
    return f"Not {name[0].lower()}{name[1:]}" if name[:1].isupper() and name[1:].islower() else f"not {name}"


def _named(success: str, failure: str) -> Outcomes:
    try:
        return Outcomes(success[:LONGEST_NAME], (failure or opposite(success))[:LONGEST_NAME])
    except Refusal:
        return Outcomes()
