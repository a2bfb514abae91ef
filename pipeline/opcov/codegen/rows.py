"""A test made of case files: which rows launch the kernel directly, and which call an API."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from opcov.api.description import headers_root
from opcov.cases import kernel_rows
from opcov.cases.kernel_rows import MOST_ELEMENTS, SAMPLED_ELEMENTS, TableRow, evenly_spaced
from opcov.cases.loading import LoadedCases, fits, foreign_rows, load_cases
from opcov.cases.model import Case
from opcov.checkout import git
from opcov.codegen.generator import GeneratedTest, generate_test, warn_of_left_out
from opcov.projects.goldens import st_files
from opcov.projects.kinds import project_of
from opcov.records.jobs import Job, Subject
from opcov.records.profiles import Profile, case_files
from opcov.records.settings import Settings
from opcov.support import resources, storage
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.support.events import Events
from opcov.support.text import counted
from opcov.targets.kinds import TARGETS

T = TypeVar("T")


def subject_of_cases(
    settings: Settings, profile: Profile, job: Job, events: Events
) -> Subject | None:
    """None if there are no files."""
    own = job.suite == "st" and not settings.cases
    project = project_of(job.checkout or resources.SAMPLE, job.profile)
    files = st_files(project.root / job.profile.directory) if own else case_files(settings, profile)
    if not files:
        return None
    direct = job.has_sources and TARGETS[job.target].launches_kernels
    chosen = _Chosen(settings, profile, job.soc)
    for path in files:
        if own and not project.is_for(job.soc_family, path):
            chosen.left_out.append(f"{path} is for another chip than {job.soc}.")
        elif direct and kernel_rows.is_kernel_table(path):
            chosen.add_table(path, through_api=job.suite != "st")
        elif own:
            chosen.add_if_usable(path)
        else:
            chosen.files.append(
                load_cases(path, profile, headers_root(settings), settings.soc or "")
            )
    if settings.sampled and own:
        chosen.sample(files)
    if own and direct:
        chosen.plan_the_largest()
    if not (chosen.rows or chosen.files):
        kind = NothingToRunError if own else OpcovError
        raise kind("\n".join(chosen.left_out[:10]), f"None of the rows can be used on {job.soc}.")
    warn_of_left_out(chosen.left_out, events)
    rows, test = chosen.matching_rows(), None
    with contextlib.suppress(*([NothingToRunError] if rows else [])):  # --only chose no other.
        if chosen.files:
            test = generate_test(settings, profile, job.target, events, chosen.files)
    if not (rows or test):
        raise NothingToRunError(
            f"No name of the {len(chosen.rows)} rows matches `{settings.only}`.",
            f"Give --only a part of one, such as `{chosen.rows[0].name}`.",
        )
    return _subject(settings.test, files[0], test).replace(
        rows=tuple(row.cells for row in rows), made_from=tuple(files), remarks=chosen.remarks()
    )


def _subject(own_test: Path | None, first: Path, test: GeneratedTest | None) -> Subject:
    if own_test and not test:
        return Subject.of_file(own_test)
    origin = own_test or first
    return Subject(
        source=test.program.encode(errors="surrogateescape") if test else b"",
        origin=origin,
        origin_sha256=storage.digest(origin.read_bytes()),
        cases_yaml=test and test.cases_yaml(),
    )


class _Chosen:
    def __init__(self, settings: Settings, profile: Profile, soc: str) -> None:
        self._settings, self._profile, self._soc = settings, profile, soc
        self._notes: list[str] = []
        self.rows: list[TableRow] = []
        self.files: list[LoadedCases] = []
        self.left_out: list[str] = []

    def add_table(self, path: Path, *, through_api: bool) -> None:
        rows, left_out = kernel_rows.read_kernel_table(path, self._profile, self._soc)
        loaded = None
        with contextlib.suppress(OpcovError):  # There is no API, or none that fits a row.
            loaded = self._load(path) if through_api else None
        if loaded is None:
            self.rows += rows
            self.left_out += left_out
            return
        reasons = {_place(reason, path): reason for reason in loaded.left_out}
        self.rows += [row for row in rows if reasons.pop(row.place, None)]
        self.files.append(replace(loaded, left_out=tuple(reasons.values())))

    def add_if_usable(self, path: Path) -> None:
        """tests/st holds other files too."""
        try:
            foreign_rows(path)  # What is wrong with the file comes before a missing API.
            self.files.append(self._load(path))
        except OpcovError as error:
            cause = error.cause.partition("\n")[0]
            self.left_out.append(cause if str(path) in cause else f"{path}: {cause}")

    def sample(self, files: Sequence[Path]) -> None:
        """Keeps the rows that changed, and a few of the small ones."""
        before = len(self.rows) + sum(len(one.cases) for one in self.files)
        new_rows: list[TableRow] = []
        new_cases: list[Case] = []
        for path in files:
            if kernel_rows.is_kernel_table(path):
                new_rows += self._changed(path, self._rows_of)
            else:
                new_cases += self._changed(path, lambda one: self._load(one).cases)
        # A table with only large rows still gets its smallest.
        most = max(SAMPLED_ELEMENTS, min((row.elements for row in self.rows), default=0))
        small_rows = [row for row in self.rows if row.elements <= most]
        kept_rows = {row.place for row in (*new_rows, *evenly_spaced(small_rows))}
        self.rows = [row for row in self.rows if row.place in kept_rows]
        every = [case for one in self.files for case in one.cases]
        small = [case for case in every if _elements(case) <= SAMPLED_ELEMENTS]
        names = {case.name for case in (*new_cases, *evenly_spaced(small))}
        self.files = [
            replace(one, cases=kept)
            for one in self.files
            if (kept := tuple(case for case in one.cases if case.name in names))
        ]
        after = len(self.rows) + sum(len(one.cases) for one in self.files)
        if after < before:
            self._notes.append(
                f"This is {after} of the {before} rows in tests/st: those that changed, and a "
                "fixed sample of the small ones. `--suite st` runs them all."
            )
        if not after:
            self.left_out[:0] = self._notes

    def plan_the_largest(self) -> None:
        """As a kernel row of that size only tiles."""

        def is_large(case: Case) -> bool:
            return case.launches and _elements(case) > MOST_ELEMENTS

        if large := sum(is_large(case) for one in self.files for case in one.cases):
            what = counted(large, "API call")
            self._notes.append(
                f"Too large to launch in reasonable time, and so only planned: {what}."
            )
        self.files = [
            replace(one, cases=tuple(replace(c, plan=c.plan or is_large(c)) for c in one.cases))
            for one in self.files
        ]

    def matching_rows(self) -> list[TableRow]:
        only = self._settings.only
        return [row for row in self.rows if not only or fits(row.name, only)]

    def remarks(self) -> tuple[str, ...]:
        left_out = [*self.left_out, *(row for one in self.files for row in one.left_out)]
        remarks = list(self._notes)
        if left_out and (self.rows or self.left_out):
            first = left_out[0].rpartition("/tests/st/")[2]
            remarks.append(f"Rows or files left out: {len(left_out)}. The first: {first}")
        return tuple(remarks)

    def _load(self, path: Path) -> LoadedCases:
        return load_cases(path, self._profile, headers_root(self._settings), self._soc)

    def _rows_of(self, path: Path) -> list[TableRow]:
        return kernel_rows.read_kernel_table(path, self._profile, self._soc)[0]

    def _changed(self, path: Path, read: Callable[[Path], Sequence[T]]) -> list[T]:
        """Since the merge base with --since, or else since the last commit."""
        base = git.run(path.parent, "merge-base", "--", self._settings.since or "HEAD", "HEAD")
        if base.status or path.is_relative_to(resources.PACKAGE):
            return []
        shown = git.run(path.parent, "show", f"{base.stdout.strip()}:./{path.name}")
        if (content := os.fsencode(shown.stdout)) == path.read_bytes():
            return []
        old: Sequence[T] = []
        with tempfile.TemporaryDirectory() as folder, contextlib.suppress(OpcovError):
            Path(folder, path.name).write_bytes(content)
            old = read(Path(folder, path.name))
        with contextlib.suppress(OpcovError):
            return [one for one in read(path) if one not in old]
        return []


def _elements(case: Case) -> int:
    return sum(tensor.count for tensor in case.all_tensors.values())


def _place(reason: str, path: Path) -> str:
    """With which the reason for leaving a row out starts."""
    return str(path) + reason.removeprefix(str(path)).partition(" (")[0]
