"""Wiring between the views and the document."""
