"""The user's work as frozen values, and the analysis that it resolves to."""
