"""One module or package for each tab."""

from betadesk.questions.estimate import ESTIMATE
from betadesk.questions.groups import GROUPS
from betadesk.questions.lessons import LESSONS
from betadesk.questions.plan import PLAN
from betadesk.questions.predict import PREDICT
from betadesk.questions.robustness import ROBUSTNESS
from betadesk.questions.sequence import SEQUENCE
from betadesk.questions.testing import TEST

QUESTIONS = (ESTIMATE, SEQUENCE, TEST, ROBUSTNESS, PREDICT, GROUPS, PLAN, LESSONS)
