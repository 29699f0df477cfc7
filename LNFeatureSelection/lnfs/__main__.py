"""``python -m lnfs``."""

import sys

from lnfs.cli import main

if __name__ == "__main__":
    sys.exit(main())
