"""Widgets that show values and emit requests."""
