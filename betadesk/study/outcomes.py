from msgspec import Struct

from betadesk.refusal import Refusal

LONGEST_NAME = 60


class Outcomes(Struct, frozen=True, forbid_unknown_fields=True):
    """The user's names for the two outcomes. Every rate is the rate of `success`.

    `subject` says what the trials are, such as "customers".
    """

    success: str = "Yes"
    failure: str = "No"
    subject: str = ""

    def __post_init__(self) -> None:
        check_name(self.success, "Each outcome")
        check_name(self.failure, "Each outcome")
        if self.success.casefold() == self.failure.casefold():
            raise Refusal("The two outcomes need different names.")

    @property
    def rate(self) -> str:
        return f"rate of “{self.success}”"

    @property
    def trials(self) -> str:
        """The user's word for them, in the plural."""
        return self.subject or "trials"

    def counted(self, trials: int) -> str:
        """The user gave only the plural, and the singular of "people" or "series" cannot be guessed."""
        if trials != 1:
            return f"{trials:,} {self.trials}"
        return f"1 of the {self.subject}" if self.subject else "1 trial"

    def keys(self) -> tuple[str, str]:
        """One key for each outcome: their initials where those differ, otherwise 1 and 0."""
        first, second = self.success[0], self.failure[0]
        usable = all(initial.isascii() and initial.isalnum() for initial in (first, second))
        return (first.upper(), second.upper()) if usable and first.upper() != second.upper() else ("1", "0")


def check_name(name: str, subject: str) -> None:
    if not name.strip():
        raise Refusal(f"{subject} needs a name.")
    if len(name) > LONGEST_NAME:
        raise Refusal(f"A name can have up to {LONGEST_NAME} characters.")
