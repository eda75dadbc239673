from dataclasses import dataclass

MAX_TRIALS = 10**10


@dataclass(frozen=True)
class Counts:
    """`successes` in `trials`: all that the data say about one steady rate."""

    successes: int
    trials: int

    def __post_init__(self) -> None:
        if self.successes % 1 or self.trials % 1:
            raise ValueError("Counts are whole numbers.")
        if self.successes < 0 or self.trials < 0:
            raise ValueError("A count cannot be negative.")
        if self.successes > self.trials:
            raise ValueError(f"{self.successes:,} of {self.trials:,} is more successes than trials.")
        if self.trials > MAX_TRIALS:
            raise ValueError(f"BetaDesk handles up to {MAX_TRIALS:,} trials.")

    @property
    def failures(self) -> int:
        return self.trials - self.successes


def check_trials(trials: int) -> None:
    """Refuse a number of trials that no counts could have."""
    Counts(0, trials)
