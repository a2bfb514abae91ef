"""The calls that an operator's own `tests/st` files make, for the search to start from."""

import contextlib
import itertools
from collections.abc import Iterator
from pathlib import Path

from opcov.api.description import Description, api_key
from opcov.cases.importers.foreign import to_case
from opcov.cases.loading import foreign_rows
from opcov.cases.model import Case
from opcov.support.errors import OpcovError


def upstream_cases(description: Description, folder: Path) -> Iterator[Case]:
    """A row of each file in turn. They only plan, and what cannot be read is passed over."""
    paths = sorted(path for path in (folder / "tests/st").rglob("*") if path.is_file())
    for turn in itertools.zip_longest(*(_cases(description, path, folder.name) for path in paths)):
        yield from filter(None, turn)


def _cases(description: Description, path: Path, operator: str) -> Iterator[Case]:
    with contextlib.suppress(OpcovError):
        rows, _ = foreign_rows(path) or ([], [])
        for row in rows:
            if description.find_api(row.operator) or api_key(row.operator) == api_key(operator):
                with contextlib.suppress(ValueError):
                    yield to_case(description, row, plan=True).case
