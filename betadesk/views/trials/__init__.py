"""The Trials dock."""
