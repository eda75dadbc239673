"""Bayesian answers about a rate, from yes/no trials."""

__version__ = "0.3.0"
