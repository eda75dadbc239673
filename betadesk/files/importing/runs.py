"""A typed run of outcomes, such as HHTHT or 1 0 1 1."""

import re

from betadesk.files.importing.words import is_outcome_word, key
from betadesk.study.outcome_words import MISSING


def run_of(text: str) -> list[str] | None:
    """The outcomes one by one, or None if `text` is a table or a column."""
    lines = [line for line in text.strip().splitlines() if line.strip()]
    if not lines or '"' in text:
        return None
    # Between commas and the like, a value can be several words, or blank.
    parted = [re.split(r"[,;\t]", line.strip(" ,;")) if re.search(r"[,;\t]", line) else line.split() for line in lines]
    tokens = [token.strip() for line in parted for token in line]
    words = {key(token) for token in set(tokens)} - MISSING
    if _are_strung_together(tokens, words):
        return list("".join(tokens))
    if len(lines) == 1:
        known = sum(map(is_outcome_word, words))
        is_run = len(tokens) > 1 and (len(words) < len(tokens) or 2 * known > len(words))
    else:
        # Lines of equal length are a table, in which only one column may be the outcome.
        is_uneven = len(set(map(len, parted))) > 1 and len(parted[0]) > 3 and "\t" not in text
        is_run = is_uneven and len(words) <= 2 and all(map(is_outcome_word, words))
    return [token or "NA" for token in tokens] if is_run else None


def _are_strung_together(tokens: list[str], words: set[str]) -> bool:
    letters = "".join(tokens).casefold()
    symbols = set(letters)
    if not words or all(map(is_outcome_word, words)) or "" in tokens:
        return False
    if len(tokens) == 1:
        return all(map(is_outcome_word, symbols)) or (letters.isalnum() and len(symbols) <= min(3, len(letters) - 2))
    # Groups of digits are a run only when they are too long and too even to be counts, such as 10 and 100.
    is_even = len(tokens[0]) > 4 and len(set(map(len, tokens[:-1]))) == 1
    return len(symbols) <= 2 and all(map(is_outcome_word, symbols)) and (is_even or not letters.isdigit())
