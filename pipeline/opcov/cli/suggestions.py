"""A command that a message suggests gets the flags that it needs to mean the same work."""

import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from opcov.cli import commands, flags
from opcov.records.settings import BUILDING
from opcov.support.text import flag_words

# In backticks, or indented on a line of its own.
_SUGGESTED = re.compile(r"(?m)(?<=`)opcov (\w+)[^`\n]*(?=`)|(?<=^  )opcov (\w+).*")
_TESTS = ("test", "cases", "suite", "keep_examples")
_REPEATED = (*BUILDING, *_TESTS, "tolerances", "fault", "golden_python", "sanitize")
_CHOOSES_TESTS = {"--test", "--cases", "--suite", "--format"}


def completed(text: str, typed: Mapping[str, Any]) -> str:
    """`typed` has the flags of the running command, as the user wrote them."""

    def complete(found: re.Match[str]) -> str:
        command = found[1] or found[2]
        if command not in commands.COMMANDS or not typed.keys() & set(_REPEATED):
            return found[0]
        more = shlex.join(_missing(command, set(found[0].split()), typed))
        return f"{found[0]} {more}".rstrip()

    return _SUGGESTED.sub(complete, text)


def _missing(command: str, words: set[str], typed: Mapping[str, Any]) -> Iterator[str]:
    taken = flags.shared(command)
    names = [name for name in _REPEATED if name not in _TESTS or not words & _CHOOSES_TESTS]
    if "changed" in map(str.lower, typed.get("op", ())) and "--op" not in words:
        names = [*names, "since"] if "since" in taken else [one for one in names if one != "op"]
    for name in names:
        flag, given = flags.spelled(name), typed.get(name)
        if given and name in taken and flag not in words:
            for value in given if isinstance(given, list) else [given]:
                yield from flag_words(name, value)
