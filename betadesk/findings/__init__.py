"""What a question gives back: the answer, its table and figure, its controls, and how numbers are read and shown."""
