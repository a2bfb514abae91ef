"""The commands and the options that they share. Imports nothing slow, for `opcov --help`."""

import argparse

COMMANDS = {
    "measure": "build, install, run and score in one step",
    "patch": "map the SoC to its tiling directory, or undo that",
    "build": "build the operator package with coverage",
    "install": "install the package",
    "run": "run the test from zeroed counters",
    "coverage": "score the last run",
    "doctor": "say what each target lacks on this machine",
    "init": "write opcov.yaml and a noxfile",
    "report": "write the contest report",
    "package": "write the submission archive",
    "verify": "check a submission archive",
    "history": "list coverage per commit",
    "diff": "list lines and branches gained and lost",
    "backfill": "measure past commits",
    "prune": "delete old runs' bulky files and keep their figures",
    "generate": "turn a case file into a test program",
    "declare": "turn the last run's failures into known failures",
    "search": "find cases that cover the operator",
    "gaps": "list what is not covered",
    "audit": "measure whether a test notices a wrong kernel",
    "compare": "compare two arrays by five metrics",
    "precision": "study the operator's rounding error",
    "perf": "compare msprof device times with a baseline",
}

# Each is also a key of opcov.yaml. An option without a placeholder is a switch.
SHARED = [
    ("repo", "DIR", "operator checkout, or `sample` (default: at or above this folder)"),
    ("op", "NAME", "operator, or several with commas"),
    ("soc", "SOC", "chip (default: the operator's)"),
    ("target", "NAME", "npu, simulator or host (default: what this machine has)"),
    ("vendor", "NAME", "vendor name of the package (default: custom)"),
    ("test", "FILE", "test program (default: the checkout's own examples)"),
    ("cases", "FILE", "case file to generate the test from, or `builtin`"),
    ("keep-examples", None, "run the checkout's other examples as well"),
    ("suite", "KIND", "a standalone project's own tests: unit, system (default) or all"),
    ("no-patch", None, "build the checkout as it is"),
    ("timeout", "SECONDS", "stop a test program after this long (default: 600)"),
    ("jobs", "N", "parallel compiler jobs"),
    ("fault", "NAME", "on host, switch a seeded kernel fault on"),
    ("tolerances", "KIND", "for generated tests: bound (default) or contest"),
    ("run", "ID", "use this recorded run instead of the last one"),
    ("existing-build", None, "score the checkout's build/ as it was made and run by hand"),
    ("fail-on-drop", "COMMIT", "exit 1 if coverage is below that commit's"),
    ("team", "NAME", "team name"),
    ("output", "FILE", "the file to write"),
    ("artifacts", "DIR", "where runs are kept (default: ./artifacts)"),
    ("dry-run", None, "print the stages' commands and change nothing"),
    ("json", None, "print one JSON object on stdout"),
]
SHARED_KEYS = {name.replace("-", "_") for name, _, _ in SHARED} | {"fail_under"}


def _thresholds(text: str) -> dict[str, str]:
    pairs = (part.rpartition("=") for part in text.split(","))
    return {
        (metric.strip().lower().replace("-", "_") or "lines"): percent.strip().removesuffix("%")
        for metric, _, percent in pairs
    }


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("shared options", argument_default=argparse.SUPPRESS)
    for name, placeholder, meaning in SHARED:
        if placeholder:
            group.add_argument(f"--{name}", metavar=placeholder, help=meaning)
        else:
            group.add_argument(f"--{name}", action="store_true", help=meaning)
    group.add_argument(
        "--fail-under",
        metavar="METRIC=PERCENT",
        type=_thresholds,
        action="append",
        help="exit 1 if lines, branches_executed or branches_taken is below this",
    )
