"""Distributions of a rate."""
