"""The one widget that draws any figure."""
