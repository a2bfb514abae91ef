"""The errors that an operator logs with OP_LOGE, out of a test's output."""

import re

from opcov.support.logs import output_text

# The first error is the cause. Each caller then adds one of its own.
_MOST_ERRORS = 3
_ERROR = re.compile(rb"\[ERROR\] ?\w+\((?:host\)|\d+)([^\n]{0,600})")
# `host` gives a status as the subject of the runtime's own errors.
_ON_HOST = re.compile(r": \[(?P<place>[^]]+)\]\[(?:(?P<status>\d+)|[^]]*)\] (?P<text>.*)")
_FROM_PLACE = re.compile(r"\[[^][]+:\d+\].*")


def add_errors(errors: list[str], printed: bytes) -> None:
    for found in _ERROR.finditer(printed):
        if len(errors) >= _MOST_ERRORS:
            return
        if (message := _shortened(output_text(found[1]).strip())) not in errors:
            errors.append(message)


def _shortened(line: str) -> str:
    if parts := _ON_HOST.match(line):
        return parts["text"] if parts["status"] else f"{parts['place']}: {parts['text']}"
    return found[0] if (found := _FROM_PLACE.search(line)) else line
