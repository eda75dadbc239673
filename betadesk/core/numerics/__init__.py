"""Roots, quadrature and special functions."""
