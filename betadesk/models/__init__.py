"""The open study, as Qt objects that tell when it changes."""
