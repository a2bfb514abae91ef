"""The commands, grouped by what a person wants to do. Imports nothing slow, for `opcov --help`."""

import importlib
from types import ModuleType

# Each command has its feature's folder and a summary.
GROUPS = {
    "Get started": {
        "init": ("cli", "write opcov.yaml and a noxfile"),
        "doctor": ("cli", "say what each target lacks on this machine"),
        "measure": ("cli", "build, install, run and score in one step"),
    },
    "Take one stage at a time": {
        "patch": ("cli", "map the SoC to its tiling directory, or undo that"),
        "build": ("cli", "build the operator package with coverage"),
        "install": ("cli", "install the package"),
        "run": ("cli", "run the test from zeroed counters"),
        "coverage": ("cli", "score the last run"),
    },
    "Improve a test and find bugs": {
        "gaps": ("search", "list what is not covered, and why"),
        "search": ("search", "find cases that cover or crash the operator"),
        "generate": ("cli", "turn cases into a test program, or into tests for upstream"),
        "declare": ("codegen", "turn the last run's failures into known failures"),
        "audit": ("audit", "measure whether a test notices a wrong kernel"),
    },
    "Follow coverage over time": {
        "history": ("history", "list coverage per commit"),
        "diff": ("history", "list lines and branches gained and lost"),
        "backfill": ("cli", "measure past commits"),
        "prune": ("history", "delete old runs' bulky files and keep their figures"),
    },
    "Judge precision and speed": {
        "compare": ("precision", "compare two arrays by five metrics"),
        "precision": ("precision", "study the operator's rounding error"),
        "perf": ("perf", "compare msprof device times with a baseline"),
    },
    "Enter the contest": {
        "report": ("contest", "write the contest report"),
        "package": ("contest", "write the submission archive"),
        "verify": ("contest", "check a submission archive"),
    },
}
COMMANDS = {name: entry for group in GROUPS.values() for name, entry in group.items()}


def summary(name: str) -> str:
    return COMMANDS[name][1]


def module(name: str) -> ModuleType:
    return importlib.import_module(f"opcov.{COMMANDS[name][0]}.{name}_command")


def listing() -> str:
    return "\n\n".join(
        "\n".join([f"{title}:", *(f"  {name:<11}{summary(name)}" for name in group)])
        for title, group in GROUPS.items()
    )
