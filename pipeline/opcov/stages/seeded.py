"""Runs a test's script with fixed seeds, so that every run gets the same data.

`python seeded.py SCRIPT [ARGUMENT]...`, in the user's interpreter, which may be an old one.
"""

import importlib
import os
import random
import re
import runpy
import sys


def main() -> None:
    del sys.argv[0]
    script = sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.abspath(script))  # noqa: PTH100, PTH120
    with open(script, encoding="latin-1") as source:  # noqa: PTH123
        imported = re.findall(r"(?m)^(?:import|from) +(\w+)", source.read())
    random.seed(0)
    if "numpy" in imported:
        importlib.import_module("numpy").random.seed(0)
    if "torch" in imported:
        importlib.import_module("torch").manual_seed(0)
    if "tensorflow" in imported:
        importlib.import_module("tensorflow").compat.v1.set_random_seed(0)
    runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    main()
