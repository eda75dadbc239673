"""Bayesian answers about a rate, from yes/no trials."""

__version__ = "1.0.0"
