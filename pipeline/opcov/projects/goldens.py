"""An operator's own test data in ops-test-kit's forms: its goldens and its case files."""

import re
from pathlib import Path

_DECLARES = re.compile(rb"(?m)^(?:__(?:golden|input|spec)__\b|class \w+TestSpec\b)")
_CASE_SUFFIXES = (".csv", ".xlsx", ".json")


def golden_files(operator: Path) -> list[Path]:
    """Those that declare a golden or its inputs. Any other script is never imported."""
    found = {*operator.glob("tests/assets/*.py"), *operator.glob("tests/**/golden.py")}
    return sorted(
        path
        for path in found
        if path.is_file()
        and not path.name.startswith("_")
        and _DECLARES.search(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    )


def st_files(operator: Path) -> list[Path]:
    found = (operator / "tests/st").rglob("*")
    return sorted(
        path for path in found if path.suffix.lower() in _CASE_SUFFIXES and path.is_file()
    )
