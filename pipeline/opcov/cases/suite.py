"""Loading a case file of any supported kind."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opcov.cases import fields, native
from opcov.cases.api import API_FILE, Description, api_key, load_description
from opcov.cases.importers.ascendoptest import ascendoptest_row
from opcov.cases.importers.atk import atk_row
from opcov.cases.importers.foreign import Row, to_case
from opcov.cases.importers.ttk import is_ttk, ttk_rows
from opcov.cases.model import Case
from opcov.cases.tables import read_table
from opcov.records.profiles import Profile
from opcov.support import storage
from opcov.support.errors import OpcovError

_SHOWN_PROBLEMS = 10


@dataclass(frozen=True)
class Suite:
    description: Description
    cases: tuple[Case, ...]
    left_out: tuple[str, ...] = ()
    """Each row of another tool's file that could not be represented, and why."""


def load_suite(path: Path, profile: Profile) -> Suite:
    text, origin, suffix = storage.read_text(path), str(path), path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        table = read_table(text, origin)
        if is_ttk(table):
            return _imported(ttk_rows(table), profile, origin)
        description = load_description(profile)
        return Suite(description, tuple(native.parse_csv_cases(description, table, origin)))
    if suffix == ".json":
        return _imported(_json_rows(text, origin), profile, origin)
    if suffix not in (".yaml", ".yml"):
        raise OpcovError(f"{path} is not a case file.", "Give a .yaml, .csv or .json file.")
    description = load_description(profile)
    cases = native.parse_yaml_cases(description, text, origin, profile.name)
    return Suite(description, tuple(cases))


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"the key `{key}` is given twice")
    return dict(pairs)


def _json_rows(text: str, origin: str) -> list[Row]:
    try:
        document = json.loads(text, object_pairs_hook=_unique_keys)
        entries = [fields.mapping(entry) for entry in fields.items(document)]
    except (ValueError, RecursionError) as error:
        raise OpcovError(f"{origin} is not a JSON list of cases: {error}", "Correct it.") from None
    if any("case_name" in entry for entry in entries):
        return [ascendoptest_row(entry, number) for number, entry in enumerate(entries, 1)]
    if any("inputs" in entry for entry in entries):
        return [atk_row(entry, number) for number, entry in enumerate(entries, 1)]
    if any("op" in entry for entry in entries):
        raise OpcovError(
            f"{origin} is an operator prototype, which holds no cases.",
            "Give AscendOpTest's case file, whose entries have a `case_name`.",
        )
    raise OpcovError(
        f"{origin} holds neither ATK nor AscendOpTest cases.", "See docs/case-files.md."
    )


def _imported(rows: list[Row], profile: Profile, origin: str) -> Suite:
    native.check_size(len(rows), 0, origin)
    description = load_description(profile) if profile.companion(API_FILE) else None

    def is_ours(row: Row) -> bool:
        named = api_key(row.operator) in (api_key(profile.name), api_key(profile.title))
        return named or bool(description and description.find_api(row.operator))

    if description is None or not any(map(is_ours, rows)):
        counts = Counter(row.operator or "an unnamed operator" for row in rows)
        held = ", ".join(f"{count} for {name}" for name, count in counts.most_common(5))
        raise OpcovError(
            f"{origin} holds cases ({held}) that the operator {profile.name} has no reference for.",
            "Name their operator with --op. If opcov lacks it, add it as docs/operators.md shows.",
        )
    cases, left_out = [], []
    for row in rows:
        try:
            if not is_ours(row):
                raise ValueError(f"it is for {fields.shown(row.operator)}, not {profile.name}.")
            cases.append(to_case(description, row))
        except ValueError as error:
            left_out.append(f"{origin}, {row.place} ({row.name}), {error}")
    if not cases:
        raise OpcovError(
            "\n".join(left_out[:_SHOWN_PROBLEMS]), f"None of its {len(rows)} cases can be used."
        )
    return Suite(description, tuple(cases), tuple(left_out))
