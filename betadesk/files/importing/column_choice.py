"""Decides which columns hold the trials, from their names and their first rows."""

from collections import Counter
from itertools import pairwise, permutations
from typing import Any

from msgspec.structs import replace

from betadesk.files.importing import names
from betadesk.files.importing.mapping import Mapping, Undecided, quoted
from betadesk.files.importing.numerals import is_count
from betadesk.files.importing.source import Source
from betadesk.files.importing.words import FAMILIES, family_of, is_outcome_word, is_total, key
from betadesk.refusal import Refusal

_COLUMN_FIELDS = ("outcome", "weight", "successes", "trials", "failures", "group")


class _Profile:
    """What the first rows of one column look like. A few odd values do not change that; they are named later."""

    def __init__(self, name: str, cells: list[str], missing: set[str]) -> None:
        keys = {cell: key(cell) for cell in set(cells)}
        self.name, self.keys = name, [keys[cell] for cell in cells]
        present = [word for word in self.keys if word not in missing]
        self.values = Counter(present)
        self.numbers = [int(word) for word in present if word.isdecimal() and len(word) < 20]
        self.is_index = len(self.numbers) > 2 and all(b == a + 1 for a, b in pairwise(self.numbers))
        self.is_counts = sum(count for word, count in self.values.items() if is_count(word)) > 0.6 * len(present)
        family = family_of(self.values)
        known = [count for word, count in self.values.items() if family and word in family.words]
        is_mostly_known = sum(known) > 0.6 * len(present) or len(known) > max(1, len(self.values) - 2)
        self.is_binary = is_mostly_known and not self.is_index
        self.is_choice = len(self.values) == 2 or (len(self.values) == 3 < len(present) and not self.is_counts)
        self.is_named_outcome = names.suggests(name, names.OUTCOME)
        self.is_descriptor = names.suggests(name, names.DESCRIPTOR) and not self.is_named_outcome


def with_columns(source: Source, given: Mapping) -> Mapping:
    """`given` with the columns of one whole layout, spelled as the source spells them."""
    mapping = _respelled(source, given)
    if mapping.count_columns and (mapping.outcome or mapping.weight):
        raise Refusal("Choose either a column of outcomes or columns that count successes and trials, not both.")
    if len(mapping.count_columns) > 1 or (mapping.outcome and mapping.weight is not None):
        return mapping
    missing = mapping.missing_words
    rows = source.sample[:-1] if len(source.sample) > 1 and any(map(is_total, source.sample[-1])) else source.sample
    profiles = [_Profile(name, [row[at] for row in rows], missing) for at, name in enumerate(source.columns)]
    free = [profile for profile in profiles if profile.name not in (mapping.group, mapping.weight)]
    if not (mapping.outcome or mapping.weight or mapping.success or mapping.failure):
        if counted := _named_counts(free, mapping):
            return counted
        if mapping.count_columns:
            raise Undecided(
                f"Column {quoted(*mapping.count_columns)} is not enough. Choose two of the columns that count "
                f"successes, failures and trials, from {quoted(*source.columns)}.",
                _likely_counts(free, mapping) or mapping,
            )
    outcome = next((profile for profile in profiles if profile.name == mapping.outcome), None)
    outcome = outcome or _outcome(free, mapping)
    if mapping.weight is None:
        mapping = replace(mapping, weight=_weight(source, outcome, profiles, mapping))
    return replace(mapping, outcome=outcome.name)


def _respelled(source: Source, mapping: Mapping) -> Mapping:
    asked = {field: name for field in _COLUMN_FIELDS if (name := getattr(mapping, field))}
    found: dict[str, Any] = {field: source.column_named(name) for field, name in asked.items()}
    mapping = replace(mapping, **found)
    if unknown := [asked[field] for field, name in found.items() if name is None]:
        raise Undecided(f"There is no column {quoted(*unknown)}. The table has {quoted(*source.columns)}.", mapping)
    if repeated := [name for name, uses in Counter(found.values()).items() if uses > 1]:
        raise Refusal(f"Column {quoted(*repeated)} is chosen for two purposes. Each needs a column of its own.")
    return mapping


def _named_counts(profiles: list[_Profile], mapping: Mapping) -> Mapping | None:
    """The layout with a batch in each row, where the names leave no doubt of it."""
    counts = {p.name: p for p in profiles if p.is_counts and p.name not in mapping.count_columns}

    def only(meaning: frozenset[str]) -> str | None:
        found = [name for name in counts if names.says(name, meaning)]
        return found[0] if len(found) == 1 else None

    # "Correct" counts successes when it has larger numbers or "Incorrect" beside it; otherwise it is an outcome.
    successes, failures = mapping.successes or only(names.SUCCESSES), mapping.failures
    for family in FAMILIES:
        yes, no = (only(frozenset(word for word in side if len(word) > 1)) for side in family)
        if yes and (successes == yes or (not successes and max(counts[yes].numbers, default=0) > 1)):
            successes, failures = yes, failures or no
        elif no and successes and successes == mapping.successes and names.says(successes, frozenset(family.success)):
            failures = failures or no
    trials = mapping.trials or only(names.TRIALS)
    if not successes or not (trials or failures):
        return None
    # Such columns may also be measurements beside a real outcome.
    if not mapping.count_columns and any(p.is_binary and p.is_named_outcome and p.name != successes for p in profiles):
        return None
    return replace(mapping, successes=successes, failures=failures, trials=trials)


def _likely_counts(profiles: list[_Profile], mapping: Mapping) -> Mapping | None:
    counts = [p for p in profiles if p.is_counts and not p.is_index and not p.is_descriptor][:12]
    for part, whole in permutations(counts, 2):
        is_allowed = mapping.successes in (None, part.name) and mapping.trials in (None, whole.name)
        if is_allowed and all(k <= n for k, n in zip(part.numbers, whole.numbers, strict=False)):
            return replace(mapping, successes=part.name, trials=whole.name)
    return None


def _outcome(profiles: list[_Profile], mapping: Mapping) -> _Profile:
    if len(profiles) == 1:
        return profiles[0]
    said = set(map(key, mapping.success + mapping.failure))
    binary = [p for p in profiles if (not said.isdisjoint(p.values) and not p.is_index if said else p.is_binary)]
    if len(binary) == 1 and said and not any(map(is_outcome_word, said)):
        return binary[0]
    candidates = [p for p in binary if not p.is_descriptor]
    named = [p for p in profiles if p.is_named_outcome and (p in binary or len(p.values) <= 5)]
    if len(named) == 1 and not binary and not said and not named[0].is_counts:
        return named[0]
    choices = [p for p in profiles if p.is_choice and not p.is_descriptor]
    if (
        len(named) == 1
        and named[0] in binary
        and (named == candidates or names.says(named[0].name, names.SURE_OUTCOME))
    ):
        return named[0]
    if not named and len(binary) == len(candidates) == 1 and choices in ([], candidates):
        # A constant among other columns is more often a setting than an outcome.
        others = [p for p in profiles if p.values and not p.is_descriptor and not p.is_index]
        if choices or others == candidates:
            return candidates[0]
    likely = list(dict.fromkeys([p for p in named if p in binary] + named + candidates + choices + binary))
    # Rare defects are mostly 0 and 1 too, but a 2 among them is no slip of the pen.
    is_plainly_binary = any(5 * sum(number > 1 for number in p.numbers) <= len(p.numbers) for p in candidates)
    guess = None if is_plainly_binary or said or mapping.weight else _likely_counts(profiles, mapping)
    raise Undecided(
        "It is not evident which column holds the outcomes, or which columns count successes and trials. "
        f"Choose from {quoted(*dict.fromkeys(p.name for p in likely + profiles))}.",
        guess or replace(mapping, outcome=likely[0].name if likely else None),
    )


def _weight(source: Source, outcome: _Profile, profiles: list[_Profile], mapping: Mapping) -> str:
    """The column that says how often each row happened, or "" if every row is one trial."""
    others = [p for p in profiles if p is not outcome and p.values]
    amounts = [p for p in others if p.is_counts and p.name != mapping.group and not p.values.keys() <= {"0", "1"}]
    for amount in sorted(amounts, key=lambda p: not names.suggests(p.name, names.FREQUENCY)):
        labels = [p for p in others if p is not amount]
        rows = list(zip(outcome.keys, *(p.keys for p in labels), strict=True))
        # A table of frequencies has each combination once, and nothing that tells single trials apart.
        is_summary = len(set(rows)) == len(rows) and all(len(p.values) < len(rows) for p in labels)
        if is_summary and names.says(amount.name, names.FREQUENCY):
            return amount.name
        if amount.is_index or (amount.is_descriptor and not names.suggests(amount.name, names.FREQUENCY)):
            continue
        if mapping.outcome:
            is_suspect = names.says(amount.name, names.FREQUENCY | names.TRIALS)
        else:
            is_unnamed = not source.has_header or (outcome.is_counts and not outcome.is_named_outcome)
            is_suspect = is_summary or is_unnamed or names.suggests(amount.name, names.AMOUNT)
        if is_suspect:
            guess = replace(mapping, outcome=outcome.name, weight=amount.name)
            if outcome.is_counts and not is_summary and names.says(amount.name, names.TRIALS):
                guess = replace(mapping, outcome=None, successes=outcome.name, trials=amount.name)
            elif not (is_summary or names.suggests(amount.name, names.AMOUNT)):
                guess = replace(guess, weight="")
            raise Undecided(
                f"Column {quoted(amount.name)} may count the trials in each row, beside {quoted(outcome.name)}. "
                "Say whether it does, or whether each row is one trial.",
                guess,
            )
    return ""
