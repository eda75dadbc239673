"""The user's work as frozen values, and the questions that can be asked of it."""
