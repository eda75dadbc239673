"""Where the frozen program starts."""

import sys

from betadesk.cli import main

sys.exit(main())
