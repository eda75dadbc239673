class Refusal(ValueError):
    """Input that cannot be taken. The message is for the user: plain words, and what is possible instead."""
