"""The study file, and files of trials."""
