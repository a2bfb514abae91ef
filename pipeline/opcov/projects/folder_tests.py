"""Tests that are a folder: one program's sources, with scripts that make its data and judge it."""

import os
import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from opcov.checkout.changes import SOURCE_SUFFIXES
from opcov.support.errors import OpcovError
from opcov.support.text import code_in

Call = tuple[str, ...]
"""A script, by its path in the folder, and its arguments."""
_MAIN = re.compile(r"\b(?:int|int32_t)\s+main\s*\(")
_MAKES_DATA, _JUDGES = "gen*.py", "verify*.py"
_READS_DATA = re.compile(r'"(\.\./)?(?:\./)?input/')
_PYTHON_CALL = re.compile(r"\bpython[\d.]*\s+([^`|;&<>()#]+)")
_PROGRAM_CALL = re.compile(r"\s*(?:timeout \S+\s+)?\./(?:\w+/)*\w+(?![\w./])([^`|;&<>()#]*)")


@dataclass(frozen=True)
class FolderTest:
    name: str
    folder: Path
    sources: tuple[Path, ...]
    """The first has `main`."""
    runs_in: str
    """The program's current folder. The scripts run in the test's own."""
    makers: tuple[Call, ...] = ()
    arguments: tuple[str, ...] = ()
    judges: tuple[Call, ...] = ()

    @property
    def include_folders(self) -> list[Path]:
        return [self.folder / name for name in ("inc", "include") if (self.folder / name).is_dir()]

    @property
    def files(self) -> list[Path]:
        """All that it is made of, but for data that its scripts would make anew."""
        parts = ("*", "src/*", "inc/*", "include/*", "scripts/*")
        ends = (*SOURCE_SUFFIXES, ".py", ".json", "run.sh")
        found = [p for part in parts for p in self.folder.glob(part) if p.name.endswith(ends)]
        data = (
            [] if self.makers else [*self.folder.glob("input/*"), *self.folder.glob("output/gold*")]
        )
        return sorted(filter(Path.is_file, (*found, *data)))


def has_main(source: Path) -> bool:
    return bool(_MAIN.search(code_in(source)))


def sources_with(main: Path) -> list[Path]:
    """Where a folder holds several programs, each is one file."""
    others = sorted(set(main.parent.glob("*.cpp")) - {main})
    return [main] if any(map(has_main, others)) else [main, *others]


def is_whole_test(main: Path) -> bool:
    """Whether this file needs nothing else of its folder."""
    first = tests_of(main)[0]
    needs_more = first.judges or first.include_folders or _READS_DATA.search(code_in(main))
    return len(first.sources) == 1 and not needs_more


def tests_in(folder: Path) -> list[FolderTest]:
    """For a folder that the user named."""
    mains = list(filter(has_main, (*folder.glob("*.cpp"), *folder.glob("src/*.cpp"))))
    if len(mains) != 1:
        raise OpcovError(
            f"{folder} holds {len(mains)} sources with `main`, there and in src/.",
            "Give --test one program's folder, or one file.",
        )
    return tests_of(mains[0])


def tests_of(main: Path) -> list[FolderTest]:
    """One for each time that its run.sh would start the program."""
    folder = main.parents[1] if main.parent.name == "src" else main.parent
    sources = sources_with(main)
    reads = _READS_DATA.search("".join(map(code_in, sources)))
    makers, judges = (
        [str(p.relative_to(folder)) for at in (".", "scripts") for p in folder.glob(f"{at}/{name}")]
        for name in (_MAKES_DATA, _JUDGES)
    )
    test = FolderTest(folder.name, folder, tuple(sources), "output" if reads and reads[1] else ".")
    rounds = [
        replace(
            one,
            makers=one.makers or tuple((script,) for script in sorted(makers)),
            judges=one.judges or tuple((script,) for script in sorted(judges)),
        )
        for one in _rounds(test, {Path(script).name: script for script in (*makers, *judges)})
    ]
    if len(rounds) == 1:
        return rounds
    return [replace(one, name=f"{one.name} {number}") for number, one in enumerate(rounds, 1)]


def _rounds(test: FolderTest, scripts: dict[str, str]) -> list[FolderTest]:
    """With the arguments that run.sh gives to the scripts and the program. It is only read."""
    rounds, ran = [test], False
    for line in _commands(test.folder / "run.sh"):
        python, program = _PYTHON_CALL.search(line), _PROGRAM_CALL.match(line)
        first, *words = (_words(python[1]) if python else []) or [""]
        script = scripts.get(Path(first).name)
        if script and Path(script).match(_JUDGES):
            calls = dict.fromkeys((*rounds[-1].judges, (script, *words)))
            rounds[-1] = replace(rounds[-1], judges=tuple(calls))
            continue
        if ran and (script or program):
            rounds.append(test if script else replace(test, makers=rounds[-1].makers))
        if script:
            calls = dict.fromkeys((*rounds[-1].makers, (script, *words)))
            rounds[-1], ran = replace(rounds[-1], makers=tuple(calls)), False
        elif program:
            _, *words = _words(f"program {program[1]}") or [""]
            rounds[-1], ran = replace(rounds[-1], arguments=tuple(words)), True
    # The arms of an `if` may start the same program, and only the last has the judges after it.
    return [one for one in rounds if one.judges or one is rounds[-1]]


def _commands(script: Path) -> list[str]:
    text = os.fsdecode(script.read_bytes()) if script.is_file() else ""
    lines = re.sub(r"\\\r?\n| \d(?=>)", " ", text).splitlines()
    return [line for line in lines if not line.lstrip().startswith(("#", "echo"))]


def _words(command: str) -> list[str]:
    """Only the first, if a shell would have had to work out the others."""
    try:
        words = shlex.split(command)
    except ValueError:
        return []
    return words[:1] if "$" in "".join(words[1:]) else words
