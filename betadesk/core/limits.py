"""The most trials that each kind of plan takes. A study's settings are checked against these without loading a plan."""

MAX_MONITORED = 100_000
MAX_DESIGNED = 500
MAX_ARM = 1_000_000
