"""One module for each tab."""

from betadesk.study.questions.estimate import ESTIMATE

QUESTIONS = (ESTIMATE,)
