"""One module or package for each tab."""

from betadesk.study.questions.estimate import ESTIMATE
from betadesk.study.questions.groups import GROUPS
from betadesk.study.questions.plan import PLAN
from betadesk.study.questions.predict import PREDICT
from betadesk.study.questions.robustness import ROBUSTNESS
from betadesk.study.questions.sequence import SEQUENCE
from betadesk.study.questions.testing import TEST

QUESTIONS = (ESTIMATE, SEQUENCE, TEST, ROBUSTNESS, PREDICT, GROUPS, PLAN)
