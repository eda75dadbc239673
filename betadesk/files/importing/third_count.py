"""Tables that give the successes, the failures and the trials too."""

import numpy as np
from msgspec.structs import replace

from betadesk.files.importing import summary
from betadesk.files.importing.counting import Integers, Mask
from betadesk.files.importing.mapping import Mapping, Undecided, quoted
from betadesk.files.importing.source import Source


def ask_if_no_whole(source: Source, both: Integers, trials: Integers, kept: Mask, mapping: Mapping) -> None:
    """Successes and failures that seldom make the trials are no slip of the pen."""
    rows = kept & (both >= 0) & (trials >= 0)
    both, trials, named = both[rows], trials[rows], quoted(*mapping.count_columns[:2])
    if (abs(both - 100) <= 1).all() and 2 * np.count_nonzero(both != trials) > len(both):
        raise Undecided(
            f"{named} add up to 100, and not to {quoted(mapping.trials or '')}. Say whether they are percentages.",
            replace(mapping, per=100),
        )
    if (both < trials).any() and (both <= trials).all() and (others := summary.other_counts(source, mapping)):
        raise Undecided(
            f"{named} add up to less than {quoted(mapping.trials or '')}, which may take in {quoted(*others)}. To "
            "leave the rest out, choose successes and failures; to count it as failures, successes and trials.",
            replace(mapping, trials=""),
        )
