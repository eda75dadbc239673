"""The choices that the user has made: those of the whole study, and those that each question keeps for itself."""
