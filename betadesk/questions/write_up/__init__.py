"""A finding in the words of a paper: the question and its answer, the methods, and their sources."""
