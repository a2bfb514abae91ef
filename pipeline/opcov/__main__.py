import sys

from opcov.cli import main

sys.exit(main())
