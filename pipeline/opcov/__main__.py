import sys

from opcov.cli.program import main

sys.exit(main())
