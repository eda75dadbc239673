import sys

from betadesk.cli import main

sys.exit(main())
