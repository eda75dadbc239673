"""Whether more of an outcome is better, where its name makes that plain."""

import re
from typing import Literal

from betadesk.study.outcomes import Outcomes

Direction = Literal["higher", "lower", "neither"]

# Words that could go either way are left out: a test is "positive", a drug "killed" the bacteria.
_BAD = (
    r"defect\w*|faults?|faulty|flaw(s|ed)?|errors?|erroneous|mistakes?|wrong|incorrect|fail(s|ed|ures?)?|bad|broken?|"
    r"reject(s|ed)?|scrap(ped)?|rework(ed)?|nonconform\w*|noncomplian\w*|misstate\w*|damaged?|crash(es|ed)?|leak(s|ed)?|"
    r"died?|dead|deaths?|mortality|fatal\w*|relapsed?|infect(ed|ions?)|complications?|adverse|toxic\w*|injur\w*|ill|"
    r"sick|readmi\w*|churn(ed)?|complaints?|fraud\w*|late|lost|miss(es|ed)?|dropouts?|unsuccessful"
)
_GOOD = (
    r"success(es|ful)?|pass(es|ed)?|good|ok|correct|conforming|compliant|cured?|healed|recovered|improved|survived?|"
    r"survivors?|alive|respon(ded|ders?)|remission|healthy|convert(ed)?|conversions?|retained|retention|purchase[ds]?|"
    r"bought|satisfied|won|wins?|hits?|sprouted|germinated"
)
_NEUTRAL_WORDS = (
    "a an the of n t is was were has had did number num count total any item items unit units part parts piece pieces "
    "patient patients case cases entry entries answer answers response responses result test outcome event events"
)
_NEGATIONS = {"no", "not", "non", "never", "without", "free", "didn"}
_NEUTRAL = set(_NEUTRAL_WORDS.split())


def direction_of(outcomes: Outcomes) -> Direction:
    """Which rate of the success is better. The failure's name can tell too."""
    worth = _worth(outcomes.success) or -_worth(outcomes.failure)
    return "higher" if worth > 0 else "lower" if worth < 0 else "neither"


def _worth(name: str) -> int:
    """1 for a good thing, −1 for a bad one, and 0 where the words do not say or disagree."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    is_good, is_bad = re.compile(_GOOD).fullmatch, re.compile(_BAD).fullmatch
    # “Infection cleared” and “passed away” are not what their one known word says.
    if not all(is_good(word) or is_bad(word) or word in _NEGATIONS | _NEUTRAL for word in words):
        return 0
    worth = any(map(is_good, words)) - any(map(is_bad, words))
    # "No. of defects" is a number.
    is_negated = _NEGATIONS & set(words) and not re.match(r"no(\.|[\s_]of)", name, re.IGNORECASE)
    return -worth if is_negated else worth
