"""Decides which columns hold the trials, from their names and their first rows."""

from collections import Counter
from itertools import permutations
from typing import Any

from msgspec.structs import replace

from betadesk.files.importing import names
from betadesk.files.importing.mapping import COLUMN_FIELDS, Mapping, Undecided, quoted
from betadesk.files.importing.profiles import Profile, profiles_of
from betadesk.files.importing.source import Source
from betadesk.files.importing.tallies import lists_outcomes, with_frequencies
from betadesk.files.importing.words import is_outcome_word, is_total, key
from betadesk.refusal import Refusal
from betadesk.study.outcome_words import FAMILIES

_CHECK_THE_GUESS = "BetaDesk has guessed which columns hold the trials. Check them, and import if they are right."


def with_columns(source: Source, given: Mapping) -> Mapping:
    """`given` with the columns of one whole layout, spelled as the source spells them."""
    mapping = _respelled(source, given)
    if mapping.count_columns and (mapping.outcome or mapping.frequency_columns):
        raise Refusal("Choose either a column of outcomes or columns that count successes and trials, not both.")
    if mapping.weight and mapping.counts:
        raise Refusal("Choose either one column that counts the outcomes or one for each group, not both.")
    if mapping.beside and (mapping.group or mapping.frequency_columns or not mapping.outcome):
        raise Refusal("Outcomes that stand side by side need a first column of outcomes, and no groups or counts.")
    if mapping.outcome and (mapping.beside or mapping.threshold) and mapping.weight is None:
        mapping = replace(mapping, weight="")
    has_frequencies = mapping.weight is not None or bool(mapping.counts)
    if len(mapping.count_columns) > 1 or (mapping.outcome and has_frequencies):
        return mapping
    profiles = profiles_of(source, mapping.missing_words)
    free = [profile for profile in profiles if profile.name not in (mapping.group, *mapping.frequency_columns)]
    if not (mapping.outcome or mapping.frequency_columns or mapping.success or mapping.failure):
        if counted := _named_counts(free, mapping) or _named_share(free, mapping):
            return _grouped_if_two_by_two(counted, profiles)
        if mapping.count_columns:
            raise Undecided(
                f"Column {quoted(*mapping.count_columns)} is not enough. Choose two of the columns that count "
                f"successes, failures and trials, from {quoted(*source.columns)}.",
                _likely_counts(free, mapping) or mapping,
                _CHECK_THE_GUESS,
            )
    outcome = next((profile for profile in profiles if profile.name == mapping.outcome), None)
    outcome = outcome or _outcome(free, mapping)
    if has_frequencies:
        return replace(mapping, outcome=outcome.name)
    return with_frequencies(source, outcome, profiles, mapping)


def _respelled(source: Source, mapping: Mapping) -> Mapping:
    spelled = {name: source.column_named(name) for name in mapping.columns}
    asked = mapping.columns
    found: dict[str, Any] = {field: spelled[name] for field in COLUMN_FIELDS if (name := getattr(mapping, field))}
    found |= {field: tuple(filter(None, map(spelled.get, getattr(mapping, field)))) for field in ("counts", "beside")}
    mapping = replace(mapping, **found)
    if unknown := [name for name in asked if spelled[name] is None]:
        raise Undecided(f"There is no column {quoted(*unknown)}. The table has {quoted(*source.columns)}.", mapping)
    if repeated := [name for name, uses in Counter(mapping.columns).items() if uses > 1]:
        raise Refusal(f"Column {quoted(*repeated)} is chosen for two purposes. Each needs a column of its own.")
    return mapping


def _only(profiles: list[Profile], meaning: frozenset[str]) -> Profile | None:
    found = [p for p in profiles if names.says(p.name, meaning)]
    return found[0] if len(found) == 1 else None


def _named_counts(profiles: list[Profile], mapping: Mapping) -> Mapping | None:
    """The layout with a batch in each row, where the names leave no doubt of it."""
    counts = [p for p in profiles if (p.is_counts or p.is_uncalculated) and p.name not in mapping.count_columns]

    def only(meaning: frozenset[str]) -> str | None:
        return found.name if (found := _only(counts, meaning)) else None

    # "Correct" counts successes when it has larger numbers or "Incorrect" beside it; otherwise it is an outcome.
    successes, failures = mapping.successes or only(names.SUCCESSES), mapping.failures
    for family in FAMILIES:
        yes, no = (_only(counts, frozenset(word for word in side if len(word) > 1)) for side in family)
        if yes and (successes == yes.name or (not successes and max(yes.numbers, default=0) > 1)):
            successes, failures = yes.name, failures or (no.name if no else None)
        elif no and successes and successes == mapping.successes and names.says(successes, frozenset(family.success)):
            failures = failures or no.name
    trials = mapping.trials or only(names.TRIALS)
    if not successes or not (trials or failures):
        return None
    # Such columns may also be measurements beside a real outcome.
    if not mapping.count_columns and any(p.is_binary and p.is_named_outcome and p.name != successes for p in profiles):
        return None
    return replace(mapping, successes=successes, failures=failures, trials=trials)


def _named_share(profiles: list[Profile], mapping: Mapping) -> Mapping | None:
    """A percentage such as "Pass %", and the number of trials that it is of."""
    if mapping.successes or mapping.failures or any(p.is_binary and not p.is_share for p in profiles):
        return None
    trials = mapping.trials or getattr(_only([p for p in profiles if p.is_counts], names.TRIALS), "name", None)
    shares = [p for p in profiles if p.is_share and names.is_share_of_successes(p.name)]
    # The successes themselves may stand there too, under a name that is not known.
    unknown = [p for p in profiles if p.is_counts and p.name != trials and not (p.is_descriptor or p.is_index)]
    if not trials or len(shares) != 1 or unknown:
        return None
    return replace(mapping, successes=shares[0].name, trials=trials)


def _grouped_if_two_by_two(mapping: Mapping, profiles: list[Profile]) -> Mapping:
    """Two named rows of successes and failures are there to be compared."""
    labels = [p for p in profiles if p.values and not p.is_numeric]
    is_pair = len(labels) == 1 and len(labels[0].keys) == len(labels[0].values) == 2
    return replace(mapping, group=labels[0].name) if is_pair and mapping.failures and mapping.group is None else mapping


def _likely_counts(profiles: list[Profile], mapping: Mapping) -> Mapping | None:
    figures = [p for p in profiles if p.is_numeric and not p.is_index and not p.is_descriptor][:12]
    counts = [p for p in figures if p.is_counts]
    if not mapping.count_columns:
        if {"0", "1"} <= {p.name for p in counts}:
            return replace(mapping, successes="1", failures="0")
        for first, second, whole in permutations(counts, 3):
            if list(map(sum, zip(first.numbers, second.numbers, strict=False))) == whole.numbers:
                failures = second.name if names.is_opposite(first.name, second.name) else None
                return replace(mapping, successes=first.name, failures=failures, trials=whole.name)
    sizes = [p for p in counts if is_total(p.name) or names.suggests(p.name, names.AMOUNT)]
    # Two columns of which neither is named as the whole, such as "Cured" and "Died", count the two outcomes.
    is_pair = len(counts) == 2 and not sizes and not mapping.count_columns
    pairs = [
        (part, whole)
        for part, whole in permutations(counts, 2)
        if all(k <= n for k, n in zip(part.numbers, whole.numbers, strict=False))
    ]
    if is_pair and (tuple(counts) not in pairs or names.is_opposite(*(p.name for p in counts))):
        return replace(mapping, successes=counts[0].name, failures=counts[1].name)
    shares = [p for p in figures if not p.is_counts and (p.is_share or all(word[0] in "01" for word in p.values))]
    pairs += [(part, whole) for part in shares for whole in counts if sizes or part.is_share]
    for part, whole in sorted(pairs, key=lambda pair: pair[1] not in sizes):
        if mapping.successes in (None, part.name) and mapping.trials in (None, whole.name):
            return replace(mapping, successes=part.name, trials=whole.name)
    return None


def _summarised(profiles: list[Profile]) -> Profile | None:
    """The column that may list the outcomes of a summary, in words that are not customary."""
    labels = [p for p in profiles if p.values and not p.is_numeric]
    if len(labels) != 1 or not lists_outcomes(column := labels[0]) or not 2 <= len(column.values) <= 4:
        return None
    counts = [p.name for p in profiles if p.is_counts]
    # Then the columns are the outcomes, and the rows are groups.
    if len(counts) > 1 and names.is_opposite(*counts[:2]):
        return None
    first, second, *_ = column.values
    is_tally = len(counts) == 1 and all(p.makes_a_whole() for p in profiles if p.is_share)
    return column if (is_tally and not column.is_descriptor) or names.is_opposite(first, second) else None


def _outcome(profiles: list[Profile], mapping: Mapping) -> Profile:
    if len(profiles) == 1:
        return profiles[0]
    said = set(map(key, mapping.success + mapping.failure))
    binary = [p for p in profiles if (not said.isdisjoint(p.values) and not p.is_index if said else p.is_binary)]
    if len(binary) == 1 and said and not any(map(is_outcome_word, said)):
        return binary[0]
    candidates = [p for p in binary if not p.is_descriptor]
    named = [p for p in profiles if p.is_named_outcome and (p in binary or len(p.values) <= 5)]
    if len(named) == 1 and not binary and not said and not named[0].is_numeric:
        return named[0]
    # In a short table, every column of counts has only two or three values.
    is_short = len(candidates) == 1 and lists_outcomes(candidates[0]) and not candidates[0].is_numeric
    choices = [p for p in profiles if p.is_choice and not p.is_descriptor and not (is_short and p.is_numeric)]
    if is_short:
        named = [p for p in named if not p.is_numeric]
    if (
        len(named) == 1
        and named[0] in binary
        and (named == candidates or names.says(named[0].name, names.SURE_OUTCOME))
    ):
        return named[0]
    if not named and len(binary) == len(candidates) == 1 and choices in ([], candidates):
        # A constant among other columns is more often a setting than an outcome.
        others = [p for p in profiles if p.values and not p.is_descriptor and not p.is_index]
        if choices or others == candidates or is_short:
            return candidates[0]
    shares = [p.name for p in profiles if p.is_share]
    if shares and not (binary or named or any(p.is_counts for p in profiles)):
        raise Undecided(
            f"There are percentages or proportions in {quoted(*shares)}, but no column with the numbers of trials. "
            "Add one, or use the counts.",
            mapping,
        )
    summarised = [] if binary else list(filter(None, [_summarised(profiles)]))
    likely = list(
        dict.fromkeys([*summarised, *(p for p in named if p in binary), *named, *candidates, *choices, *binary])
    )
    # Rare defects are mostly 0 and 1 too, but a 2 among them is no slip of the pen.
    is_plainly_binary = any(5 * sum(number > 1 for number in p.numbers) <= len(p.numbers) for p in candidates)
    has_outcomes = is_plainly_binary or said or summarised or mapping.frequency_columns
    guess = None if has_outcomes else _likely_counts(profiles, mapping)
    raise Undecided(
        "It is not evident which column holds the outcomes, or which columns count successes and trials. "
        f"Choose from {quoted(*dict.fromkeys(p.name for p in likely + profiles))}.",
        _grouped_if_two_by_two(guess, profiles)
        if guess
        else replace(mapping, outcome=likely[0].name if likely else None),
        _CHECK_THE_GUESS,
    )
