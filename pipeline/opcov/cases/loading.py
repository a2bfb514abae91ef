"""Loading a case file of any supported kind."""

import contextlib
import dataclasses
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from opcov.api import fields
from opcov.api.description import Description, api_key, load_description
from opcov.cases import native
from opcov.cases.importers.ascendoptest import ascendoptest_row
from opcov.cases.importers.atk import atk_row
from opcov.cases.importers.foreign import Row, to_case
from opcov.cases.importers.ttk import SHAPE_COLUMNS, in_current_form, own_columns
from opcov.cases.importers.ttk_calls import ttk_row
from opcov.cases.matrix import Budget
from opcov.cases.model import Case
from opcov.records.profiles import Profile, soc_family
from opcov.support import resources, storage, tables
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.support.text import as_glob

TABLES = (".csv", ".tsv", ".xlsx")
_SHOWN_PROBLEMS = 10
_ROWS_THAT_TELL_THE_FORM = 100
_OUR_SHAPE_COLUMN = re.compile(r"(\w+\.)?shape")


@dataclass(frozen=True)
class LoadedCases:
    description: Description
    cases: tuple[Case, ...]
    left_out: tuple[str, ...] = ()
    """Each row of another tool's file that could not be represented, and why."""
    remarks: tuple[str, ...] = ()


def load_cases(
    path: Path, profile: Profile, root: Path | None = None, soc: str = ""
) -> LoadedCases:
    """`root` is the checkout that holds the operator's headers."""
    origin, suffix = str(path), path.suffix.lower()
    if suffix not in (*TABLES, ".json", ".yaml", ".yml"):
        raise OpcovError(f"{path} is not a case file.", "Give a .yaml, .csv, .xlsx or .json file.")
    description = load_description(profile, root)
    left_out: list[str] = []
    remarks: list[str] = []
    if foreign := foreign_rows(path):
        rows, ignored = foreign
        cases, left_out, remarks = _imported(description, rows, profile, origin, soc or profile.soc)
    elif suffix in TABLES:
        cases, ignored = native.parse_csv_cases(description, read_table(path), origin)
    else:
        cases = native.parse_yaml_cases(description, storage.read_text(path), origin, profile.name)
        ignored = []
    if path.is_relative_to(resources.OPERATORS):
        cases = [dataclasses.replace(case, found_by=case.found_by or "builtin") for case in cases]
    if ignored:
        remarks.append(f"{origin}: ignored the columns {', '.join(ignored)}, which are no fields.")
    return LoadedCases(description, tuple(cases), tuple(left_out), tuple(remarks))


def joined(files: Sequence[LoadedCases]) -> LoadedCases:
    """The cases of several files of one operator."""
    return LoadedCases(
        files[0].description,
        tuple(case for file in files for case in file.cases),
        tuple(row for file in files for row in file.left_out),
        tuple(remark for file in files for remark in file.remarks),
    )


def fits(name: str, pattern: str) -> bool:
    """Whether it holds the text, or, if that has `*` or `?`, fits it as a whole."""
    return fnmatchcase(name, as_glob(pattern).replace("[", "[[]"))


def matching(cases: Sequence[Case], pattern: str) -> tuple[Case, ...]:
    """By name or by group."""
    found = tuple(c for c in cases if fits(c.name, pattern) or fits(c.group, pattern))
    if not found:
        names = dict.fromkeys(filter(None, (case.group or case.name for case in cases)))
        raise NothingToRunError(
            f"No name or group of the {len(cases)} cases matches `{pattern}`.",
            f"Give --only a part of one, such as {', '.join(map(fields.shown, list(names)[:3]))}.",
        )
    return found


def foreign_rows(path: Path) -> tuple[list[Row], list[str]] | None:
    """The rows of another tool's file and the columns that are ignored; None for one of ours."""
    if path.suffix.lower() == ".json":
        return _json_rows(storage.read_text(path), str(path)), []
    if path.suffix.lower() not in TABLES:
        return None
    table = read_table(path)
    rows = list(itertools.islice(table, _ROWS_THAT_TELL_THE_FORM))
    if not any(row.cells.keys() & SHAPE_COLUMNS for row in rows):
        return None
    rows += table
    columns = dict.fromkeys(column for row in rows for column in row.cells)
    return [ttk_row(row) for row in rows], own_columns(columns)


def read_table(path: Path) -> Iterator[tables.Row]:
    def is_header(columns: list[str]) -> bool:
        return any(c in SHAPE_COLUMNS or _OUR_SHAPE_COLUMN.fullmatch(c) for c in columns)

    no_header = OpcovError(
        f"{path} has no header with a column `shape`, `input_shapes` or `tensor_view_shapes`.",
        "See docs/case-files.md for the columns.",
    )
    budget = Budget(str(path))
    for row in tables.read_rows(path, is_header, no_header):
        budget.add_rows(1)
        try:
            yield dataclasses.replace(row, cells=in_current_form(row.cells))
        except ValueError as error:
            yield dataclasses.replace(row, problem=str(error).removesuffix("."))


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(unique := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key `{key}` is given twice")
    return unique


def _json_rows(text: str, origin: str) -> list[Row]:
    try:
        document = json.loads(text, object_pairs_hook=_unique_keys)
        Budget(origin).add_rows(len(fields.items(document)))
        entries = [fields.mapping(entry) for entry in fields.items(document)]
    except (ValueError, RecursionError) as error:
        raise OpcovError(f"{origin} is not a JSON list of cases: {error}", "Correct it.") from None
    if any("inputs" in entry for entry in entries):
        return [atk_row(entry, number) for number, entry in enumerate(entries, 1)]
    if any("case_name" in entry for entry in entries):
        return [ascendoptest_row(entry, number) for number, entry in enumerate(entries, 1)]
    if any("op" in entry for entry in entries):
        raise OpcovError(
            f"{origin} is an operator prototype, which holds no cases.",
            "Give AscendOpTest's case file, whose entries have a `case_name`.",
        )
    raise OpcovError(
        f"{origin} holds neither ATK nor AscendOpTest cases.", "See docs/case-files.md."
    )


def _imported(
    description: Description, rows: list[Row], profile: Profile, origin: str, soc: str
) -> tuple[list[Case], list[str], list[str]]:
    """The cases, the rows that are left out, and remarks."""
    budget = Budget(origin)

    def is_ours(row: Row) -> bool:
        named = api_key(row.operator) in (api_key(profile.name), api_key(profile.title))
        return named or api_key(row.operator) in map(
            api_key, [*description.apis, *description.uncallable]
        )

    if all(row.of_a_framework for row in rows):
        raise OpcovError(
            f"{origin} tests a framework's functions, such as {rows[0].operator}.",
            "Give a table of aclnn calls or of kernels.",
        )
    if not any(map(is_ours, rows)):
        counts = Counter(row.operator or "an unnamed operator" for row in rows)
        held = ", ".join(f"{count} for {name}" for name, count in counts.most_common(5))
        raise OpcovError(
            f"{origin} holds cases ({held}) and none for {profile.name}.",
            "Name their operator with --op.",
        )
    cases, left_out = [], []
    caveats: Counter[str] = Counter()
    for row in rows:
        try:
            if not is_ours(row):
                raise ValueError(f"it is for {fields.shown(row.operator)}, not {profile.name}.")
            check_chip(row.chips, soc)
            imported = to_case(description, row)
            cases.append(imported.case)
            caveats.update(imported.caveats)
            budget.spend(cases[-1])
        except ValueError as error:
            left_out.append(f"{origin}, {row.place} ({row.name}), {error}")
    if not cases:
        raise OpcovError(
            "\n".join(left_out[:_SHOWN_PROBLEMS]), f"None of its {len(rows)} cases can be used."
        )
    return cases, left_out, [f"{origin}, {n} case(s): {text}." for text, n in caveats.items()]


def check_chip(chips: tuple[str, ...], soc: str) -> None:
    wanted = {soc_family(chip.lower()) for chip in chips if not chip.startswith("-")}
    excluded = {soc_family(chip[1:].lower()) for chip in chips if chip.startswith("-")}
    if soc_family(soc) in excluded or (wanted and soc_family(soc) not in wanted):
        raise fields.FieldError("soc_series", f"the row is not for {soc}.")


def upstream_cases(description: Description, folder: Path) -> Iterator[Case]:
    """The calls in an operator's `tests/st`, a row of each file in turn, for the search.

    They only plan, and what cannot be read is passed over.
    """
    paths = sorted(path for path in (folder / "tests/st").rglob("*") if path.is_file())
    for turn in itertools.zip_longest(
        *(_planned(description, path, folder.name) for path in paths)
    ):
        yield from filter(None, turn)


def _planned(description: Description, path: Path, operator: str) -> Iterator[Case]:
    with contextlib.suppress(OpcovError):
        rows, _ = foreign_rows(path) or ([], [])
        for row in rows:
            if description.find_api(row.operator) or api_key(row.operator) == api_key(operator):
                with contextlib.suppress(ValueError):
                    yield to_case(description, row, plan=True).case
