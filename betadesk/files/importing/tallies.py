"""Decides whether each row beside a column of outcomes is one trial, or says how often its outcome happened."""

from itertools import accumulate
from math import prod

from msgspec.structs import replace

from betadesk.files.importing import names
from betadesk.files.importing.mapping import Mapping, Undecided, quoted
from betadesk.files.importing.profiles import Profile
from betadesk.files.importing.source import Source
from betadesk.files.importing.words import is_total

_MOST_OUTCOMES = 12


def with_frequencies(source: Source, outcome: Profile, profiles: list[Profile], mapping: Mapping) -> Mapping:
    """`mapping` with a column of frequencies, or one for each group, or else a weight of "" for single trials."""
    settled = replace(mapping, outcome=outcome.name, weight="")
    if (weight := source.grid.weight) and weight not in (outcome.name, mapping.group):
        return replace(settled, weight=weight)
    others = [p for p in profiles if p is not outcome and p.values]
    figures = [p for p in others if p.is_numeric and p.name != mapping.group and not _identifies_rows(p, profiles)]
    if figures and lists_outcomes(outcome):
        return _tally(source, outcome, figures, profiles, settled, is_chosen=bool(mapping.outcome))
    if weight := _named_frequency(outcome, others, mapping):
        return replace(settled, weight=weight)
    _ask_if_crossed(outcome, figures, others, settled)
    _ask_if_suspect(source, outcome, others, mapping)
    return settled


def lists_outcomes(column: Profile) -> bool:
    """Whether each value stands once, as in a summary."""
    blanks = len(column.keys) - column.values.total()
    return 1 <= len(column.values) == column.values.total() <= _MOST_OUTCOMES and blanks <= 3


def _identifies_rows(column: Profile, profiles: list[Profile]) -> bool:
    is_numbering = column.is_index or (column is profiles[0] and column.numbers in ([0, 1], [1, 2]))
    is_named = names.says(column.name, names.IDENTIFIER) and not any(map(str.isdigit, column.name))
    return (is_numbering and not names.suggests(column.name, names.AMOUNT)) or is_named


def _with_counts(mapping: Mapping, amounts: list[Profile]) -> Mapping:
    if len(amounts) > 1:
        return replace(mapping, counts=tuple(p.name for p in amounts))
    return replace(mapping, weight=amounts[0].name if amounts else "")


def _own_counts(figures: list[Profile]) -> list[Profile]:
    """The columns of counts, without those that add up the others, or one other down its length."""
    amounts = [p for p in figures if p.is_counts]

    def is_sum(column: Profile) -> bool:
        rest = [p.numbers for p in amounts if p is not column]
        across = list(map(sum, zip(*rest, strict=False)))
        is_overall = len(rest) == 1 and set(column.numbers) == {sum(rest[0])}
        return is_overall or (len(rest) > 1 and column.numbers == across and all(map(any, rest)))

    return [p for p in amounts if not is_sum(p)]


def _follows_from(column: Profile, other: Profile) -> bool:
    """Whether a column could be the percentages or the running totals of another."""
    total = sum(other.numbers)
    is_share = total not in (0, 100) and all(
        abs(share - 100 * count / total) < 1 for share, count in zip(column.numbers, other.numbers, strict=False)
    )
    return is_share or column.numbers == list(accumulate(other.numbers))


def _tally(
    source: Source, outcome: Profile, figures: list[Profile], profiles: list[Profile], mapping: Mapping, is_chosen: bool
) -> Mapping:
    """For a table with each outcome once."""
    amounts = _own_counts(figures)
    if not amounts:
        raise Undecided(
            f"This looks like a summary, but {quoted(*(p.name for p in figures))} does not hold counts of trials. "
            "Add a column of counts, or say that each row is one trial.",
            replace(mapping, weight=figures[0].name) if figures[0].is_share else mapping,
        )
    if all(p.values.keys() <= {"0", "1"} for p in amounts) and not names.says(amounts[0].name, names.FREQUENCY):
        return mapping
    if len(amounts) == 1 and names.says(amounts[0].name, names.FREQUENCY):
        return _with_counts(mapping, amounts)
    plain = [
        p
        for position, p in enumerate(amounts)
        if not any(_follows_from(p, other) for other in amounts[:position])
        and not names.suggests(p.name, names.MEASUREMENT)
        and not (position and (is_total(p.name) or names.says(p.name, names.TRIALS)))
    ]
    frequencies = [p for p in plain if names.says(p.name, names.FREQUENCY)]
    guess = _with_counts(mapping, frequencies if len(frequencies) == 1 else plain)
    # In "Smoker, Ill, Well", the rows of yes and no are the groups.
    is_outcome = len(amounts) == 1 or is_chosen or outcome.is_named_outcome or not source.is_named(outcome.name)
    is_alone = len(source.sample) > 1 and all(p is outcome or p in figures or len(p.values) < 2 for p in profiles)
    if plain == amounts and is_outcome and is_alone and not (outcome.is_numeric or frequencies):
        return guess
    if outcome.is_counts and len(amounts) == 1 and names.says(amounts[0].name, names.TRIALS):
        is_batches = not outcome.is_binary
        guess = replace(mapping, outcome=None, successes=outcome.name, trials=amounts[0].name) if is_batches else guess
    raise _question(outcome, amounts, guess)


def _question(outcome: Profile, amounts: list[Profile], guess: Mapping) -> Undecided:
    subject = "Column" if len(amounts) == 1 else "Columns"
    return Undecided(
        f"{subject} {quoted(*(p.name for p in amounts))} may count the trials in each row, beside "
        f"{quoted(outcome.name)}. Say whether that is so, or whether each row is one trial.",
        guess,
    )


def _is_once_each(outcome: Profile, labels: list[Profile]) -> bool:
    """A table of frequencies has each combination once, and nothing that tells single trials apart."""
    rows = list(zip(outcome.keys, *(p.keys for p in labels), strict=True))
    return len(set(rows)) == len(rows) and all(len(p.values) < len(rows) for p in labels)


def _amounts(others: list[Profile], mapping: Mapping) -> list[Profile]:
    found = [p for p in others if p.is_counts and p.name != mapping.group and not p.values.keys() <= {"0", "1"}]
    return sorted(found, key=lambda p: not names.suggests(p.name, names.FREQUENCY))


def _labels_beside(amount: Profile, others: list[Profile]) -> list[Profile]:
    return [p for p in others if p is not amount and not p.is_share]


def _named_frequency(outcome: Profile, others: list[Profile], mapping: Mapping) -> str | None:
    named = (p for p in _amounts(others, mapping) if names.says(p.name, names.FREQUENCY))
    return next((p.name for p in named if _is_once_each(outcome, _labels_beside(p, others))), None)


def _ask_if_crossed(outcome: Profile, figures: list[Profile], others: list[Profile], mapping: Mapping) -> None:
    """Whatever its columns are called, a table with most combinations of its labels, each once, is a summary."""
    rows = len(outcome.keys)
    words = [p for p in others if p not in figures]
    for labels, least in ((words, 0.5), (words + [p for p in figures if 2 * len(p.values) <= rows], 0.75)):
        amounts = [p for p in figures if p not in labels and not names.suggests(p.name, names.MEASUREMENT)]
        combinations = prod(len(set(p.keys)) for p in (outcome, *labels))
        if labels and amounts and _is_once_each(outcome, labels) and rows >= least * combinations:
            if counts := [p for p in _own_counts(amounts) if not p.values.keys() <= {"0", "1"}]:
                raise _question(outcome, counts, _with_counts(mapping, counts))
            if shares := [p for p in amounts if p.is_share]:
                raise _question(outcome, shares, replace(mapping, weight=shares[0].name))


def _ask_if_suspect(source: Source, outcome: Profile, others: list[Profile], mapping: Mapping) -> None:
    for amount in _amounts(others, mapping):
        if amount.is_index or (amount.is_descriptor and not names.suggests(amount.name, names.FREQUENCY)):
            continue
        labels = _labels_beside(amount, others)
        # Ages and the like are nearly all different, so their combinations occur once in any short table.
        has_measures = any(p.is_numeric and 2 * len(p.values) > len(p.keys) + 1 for p in labels)
        is_summary = not has_measures and _is_once_each(outcome, labels)
        is_named = names.suggests(amount.name, names.AMOUNT)
        if mapping.outcome:
            is_suspect = names.says(amount.name, names.FREQUENCY | names.TRIALS)
        else:
            is_unnamed = not source.has_header or (outcome.is_counts and not outcome.is_named_outcome)
            is_suspect = is_summary or is_unnamed or is_named
        if is_suspect:
            guess = replace(mapping, outcome=outcome.name, weight=amount.name if is_summary or is_named else "")
            if outcome.is_counts and not is_summary and names.says(amount.name, names.TRIALS):
                guess = replace(mapping, outcome=None, successes=outcome.name, trials=amount.name)
            raise _question(outcome, [amount], guess)
