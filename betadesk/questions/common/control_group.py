"""The group that others are held against, and the claim that a margin makes about them."""

import re

from betadesk.findings.inputs import FINEST_POINTS, SIGNED_POINTS, Choice, Input, Number, choice
from betadesk.findings.shown_numbers import plain
from betadesk.questions.common.grouping import group_options
from betadesk.study.direction import Direction, direction_of
from betadesk.study.study import Study

# The plainest signs come first, so that "Drug A" does not win over "Placebo".
_CONTROL_NAMES = (
    r"\b(controls?|ctrl|placebo|sham|untreated|no treatment|holdout)\b",
    r"\b(usual|baseline|standard|reference|original|current|existing|default|old|before)\b",
    r"^((arm|group|variant|version|page) )?a$",
)


def group_names(study: Study) -> list[str]:
    """Rows without a group make one, if they hold any trials."""
    return [name for name, (_, trials) in study.trials.groups.items() if name or trials]


def direction(study: Study) -> Direction:
    return study.groups.better or direction_of(study.outcomes)


def better_sign(study: Study) -> int:
    """−1 where a lower rate is better, and otherwise 1."""
    return -1 if direction(study) == "lower" else 1


def better_input(study: Study, may_be_neither: bool = True) -> Input:
    labels = {"higher": "Higher is better", "lower": "Lower is better"}
    if may_be_neither:
        labels["neither"] = "Neither is better"
    way = direction(study)
    return choice("better", "", way if way in labels else "higher", labels, "Which rate is better")


def named_control(study: Study, names: list[str], by_letter: bool = True) -> str | None:
    """The user's choice, or else the shortest name that sounds like a control's."""
    if study.groups.control in names:
        return study.groups.control
    for pattern in _CONTROL_NAMES if by_letter else _CONTROL_NAMES[:-1]:
        if found := [name for name in names if re.search(pattern, " ".join(re.findall(r"[^\W\d_]+", name.lower())))]:
            return min(found, key=len)
    return None


def control_among(study: Study, names: list[str]) -> str:
    named = named_control(study, names)
    if named is not None:
        return named
    # Nothing could be held against a group with next to no trials.
    sizes = {name: study.trials.groups[name][1] for name in names if name}
    return next((name for name, size in sizes.items() if size >= max(sizes.values()) / 10), "")


def leader_against(study: Study, names: list[str], control: str) -> str:
    """The other group that looks best. Each is drawn towards the overall rate, so a lucky few trials do not win."""
    counts, sign = study.counts, better_sign(study)
    overall, worth = counts.successes / max(counts.trials, 1), max(counts.trials / len(names) / 10, 1)

    def merit(name: str) -> tuple[bool, float]:
        successes, trials = study.trials.groups[name]
        return bool(name and trials), sign * (successes - overall * trials) / (trials + worth)

    return max((name for name in names if name != control), key=merit)


def doubted(study: Study, pair: list[str], winner: int) -> int:
    """Which of two has to be shown not much worse: the one that is not the control, or else the one behind."""
    control = named_control(study, pair)
    return 1 - (winner if control is None else pair.index(control))


def control_input(study: Study) -> Input:
    names, tip = group_names(study), "The group that the others are held against"
    return Choice("control", "Control", control_among(study, names), tip, options=group_options(tuple(names)))


def margin_input(margin: float) -> Input:
    tip = "In percentage points. 5 asks for a lead of more than 5, and −10 for being no more than 10 worse."
    return Number("margin", "Margin", margin, tip, quantity=SIGNED_POINTS)


def points(gap: float, beside: float | None = None) -> str:
    """10 points, 1 point or 50 ppm: in the unit of the size that it stands `beside`, if any."""
    if (beside or gap) < FINEST_POINTS:
        return f"{plain(gap * 1e6, 9)} ppm"
    number = plain(gap * 100, 9)
    return f"{number} {'point' if number == '1' else 'points'}"


def margin_words(margin: float, way: Direction) -> str:
    """To go before "than": better, more than 5 points better, or no more than 10 points worse."""
    ahead, behind = ("higher", "lower") if way == "neither" else ("better", "worse")
    if margin < 0:
        return f"no more than {points(-margin)} {behind}"
    return f"more than {points(margin)} {ahead}" if margin else ahead
