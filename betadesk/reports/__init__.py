"""Findings as HTML, PDF, Word and spreadsheet text."""
