"""The cases and rows from which tests for upstream are made, and those rows as a ttk table."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from opcov.api.description import Description
from opcov.cases import kernel_rows
from opcov.cases.kernel_rows import TableRow
from opcov.cases.loading import fits
from opcov.cases.model import Case
from opcov.codegen.generator import chosen_cases, warn_of_left_out
from opcov.records.profiles import Profile, case_files
from opcov.records.settings import Settings
from opcov.search import results
from opcov.support import storage
from opcov.support.errors import NothingToRunError
from opcov.support.events import Events

_MOST_CHIPS = 3
# In the order of most of upstream's tables.
_TTK_COLUMNS = (
    *("testcase_name", "network_name", "op_name", "input_dtypes", "input_ori_shapes"),
    *("output_ori_shapes", "input_ori_formats", "output_ori_formats", "attributes", "input_shapes"),
    *("output_dtypes", "output_shapes", "input_formats", "output_formats", "input_data_ranges"),
    *("precision_tolerances", "absolute_precision", "output_inplace_indexes"),
    *("output_shape_unknown_indexes", "is_enabled", "remark", "soc_series", "priority"),
    *("dump_file_prefix", "manual_input_binaries", "manual_golden_binaries"),
)


@dataclass(frozen=True)
class Material:
    description: Description | None
    cases: Sequence[Case]
    rows: Sequence[TableRow]


def gather(settings: Settings, profile: Profile, soc: str, events: Events) -> Material:
    """From --cases, or else from the operator's last search."""
    files = (
        case_files(settings, profile) if settings.cases else _last_search(settings, profile, soc)
    )
    tables = list(filter(kernel_rows.is_kernel_table, files))
    rows: list[TableRow] = []
    for path in tables:
        read, left_out = kernel_rows.read_kernel_table(path, profile, soc)
        warn_of_left_out(left_out, events)
        rows += (row for row in read if fits(row.name, settings.only or ""))
    others = tuple(path for path in files if path not in tables)
    try:
        loaded = chosen_cases(settings.replace(cases=others), profile, events) if others else None
    except NothingToRunError:
        if not rows:
            raise
        loaded = None
    return Material(loaded.description, loaded.cases, rows) if loaded else Material(None, (), rows)


def ttk_table(rows: Sequence[TableRow]) -> tuple[str, int]:
    """And its number of rows. ttk cannot expect a refusal, so such rows are left out."""
    valid = [row.cells for row in rows if not row.cells.get("status")]
    text = io.StringIO()
    table = csv.DictWriter(text, _TTK_COLUMNS, extrasaction="ignore", lineterminator="\n")
    table.writeheader()
    for cells in valid:
        as_stored = {
            c: cells.get(c.replace("_ori_", "_"), "") for c in _TTK_COLUMNS if "_ori_" in c
        }
        table.writerow({"network_name": "UNKNOWN", "is_enabled": "True", **as_stored, **cells})
    return text.getvalue(), len(valid)


def _last_search(settings: Settings, profile: Profile, soc: str) -> list[Path]:
    """Of the newest sources, the one for this chip if there are several."""
    paths = results.newest_first(settings.artifacts, profile.name)[:_MOST_CHIPS]
    recent = {path: storage.load_record(path, results.SearchResult) for path in paths}
    fitting = [
        path
        for path, one in recent.items()
        if one.searched.soc == soc
        and all(one.inputs.get(file, sha) == sha for file, sha in recent[paths[0]].inputs.items())
    ]
    for result in (fitting or paths)[:1]:
        files = map(result.with_name, (results.CASES_FILE, results.FURTHER_FILE, results.ROWS_FILE))
        if found := list(filter(Path.exists, files)):
            return found
    raise NothingToRunError(
        f"{settings.artifacts} has no search of {profile.name} to take cases from.",
        "Run `opcov search` first, or name case files with --cases.",
    )
