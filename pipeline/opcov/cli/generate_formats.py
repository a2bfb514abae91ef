"""`opcov generate --format`: where tests for upstream go, and what the user is told."""

import itertools
from functools import partial
from pathlib import Path
from typing import Literal

from opcov.ci.affected import changes_for, scope_of
from opcov.gtests.generating import Generated, generate_gtests
from opcov.gtests.material import gather, ttk_table
from opcov.projects.goldens import st_files
from opcov.projects.kinds import project_of
from opcov.records.jobs import Job
from opcov.records.profiles import Profile
from opcov.records.runs import SuiteName
from opcov.stages.invocation import Invocation, Outcome, for_each
from opcov.stages.job import resolve
from opcov.stages.workspace import open_workspace
from opcov.support import console, storage
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.support.iterables import by_key
from opcov.support.owned import Ledger
from opcov.support.text import counted, some
from opcov.targets.kinds import ON_CPU

_ELSEWHERE = "Choose another --output, or replace it with --force."


def write_tests(call: Invocation, form: Literal["gtest", "ttk"], *, force: bool) -> Outcome:
    scope = scope_of(call.settings)
    profiles = [p for p in scope.profiles if not scope.affected or scope.owns_a_change(p.directory)]
    if len(profiles) > 1 and (typed := sorted(call.typed & {"cases", "output"})):
        raise OpcovError(f"--{typed[0]} belongs to one operator.", "Name that one with --op.")
    write = _write_gtests if form == "gtest" else _write_table
    return for_each([(one.name, partial(write, call, one, force)) for one in profiles], console)


def _job(call: Invocation, profile: Profile, suite: SuiteName) -> Job:
    plain = call.settings.replace(test=None, only=None, fault=None, sanitize=False)
    return resolve(plain.replace(target=ON_CPU, suite=suite, no_kernels=True), profile)


def _write_gtests(call: Invocation, profile: Profile, force: bool) -> Outcome:
    settings, job = call.settings, _job(call, profile, "unit")
    output = settings.output if "output" in call.typed else None
    if output and (output.is_file() or output.suffix == ".cpp"):
        raise OpcovError("--format gtest writes several files.", "Give --output a folder.")
    if job.checkout is None:  # The sample is copied afresh for each build.
        output = output or call.path(f"gtests_{profile.name}")
    changes = changes_for(settings)
    material = gather(settings, profile, job.soc, console)
    with open_workspace(job, console, side_job=True) as ws:
        made = generate_gtests(ws, material, changes)
    texts = {(output or made.home) / path: text for path, text in made.texts.items()}
    _write(texts, job, force=force)
    _show(made, list(texts), "changed lines" if changes else "lines")
    if not output:
        selected = project_of(job.root, profile).unit_tests(profile, job.soc_family, None)
        if passed_over := [path.name for path in texts if path in selected.unselected]:
            console.warn(
                f"The operator's CMake files do not select {some(passed_over)}. Call "
                "add_modules_ut_sources in that folder's CMakeLists.txt."
            )
        elif texts:
            runs = call.suggested(
                "measure", op=profile.directory, suite="unit", since=settings.since
            )
            console.say(f"Read them before you commit them. `{runs}` runs them.")
    elif texts:
        console.say(f"They belong in {profile.directory}/tests/ut, in the same folders.")
    chosen = made.chosen
    return Outcome(
        {
            "operator": profile.name,
            "soc": job.soc,
            "output": output or made.home,
            "files": list(texts),
            "tests": sum(map(len, chosen.tests.values())),
            "lines_before": chosen.before.model_dump(),
            "lines_after": chosen.after.model_dump(),
            "left_out": [f"{name}: {why}" for name, why in dict.fromkeys(chosen.left_out)],
        }
    )


def _show(made: Generated, paths: list[Path], what: str) -> None:
    chosen = made.chosen
    for why, names in by_key((why, name) for name, why in dict.fromkeys(chosen.left_out)).items():
        console.warn(f"Left out {some(names, 3)}: {why}.")
    for path, tests in itertools.zip_longest(paths, chosen.tests.values()):
        console.say(
            f"Wrote {counted(len(tests), 'test')} to {path}." if tests else f"Wrote {path}."
        )
    had = f"The operator's unit tests cover {chosen.before.hit} of {chosen.before.total} {what}"
    more = f"{chosen.after.hit} with these" if paths else "no case adds to that"
    console.say(f"{had}, and {more}.")


def _write_table(call: Invocation, profile: Profile, force: bool) -> Outcome:
    job = _job(call, profile, "st")
    output = call.output(".csv") or _table_in_checkout(job) or call.path(_table_name(job, ""))
    text, count = ttk_table(gather(call.settings, profile, job.soc, console).rows)
    if not count:
        raise NothingToRunError(
            f"There is no valid kernel row of {profile.name} among these cases.",
            "Name a kernel table with --cases, or leave that out after a search of the operator.",
        )
    _write({output: text}, job, force=force)
    runs = call.suggested("measure", op=profile.directory, suite="st", cases=output)
    console.say(f"Wrote {counted(count, 'row')} to {output}. `{runs}` runs them.")
    return Outcome({"operator": profile.name, "output": output, "cases": count})


def _table_in_checkout(job: Job) -> Path | None:
    """Beside the chip's other tables, under a name that is still free."""
    if job.checkout is None:
        return None
    operator, project = job.root / job.profile.directory, project_of(job.root, job.profile)
    tables = [path for path in st_files(operator) if path.name.startswith("ttk_kernel_")]
    folders = (path.parent for path in tables if project.is_for(job.soc_family, path))
    folder = next(folders, operator / "tests/st")
    names = (_table_name(job, number) for number in ("", *map(str, range(2, len(tables) + 3))))
    return next(folder / name for name in names if not (folder / name).exists())


def _table_name(job: Job, number: str) -> str:
    return f"ttk_kernel_{job.profile.name}_search{number}_st.csv"


def _write(texts: dict[Path, str], job: Job, *, force: bool) -> None:
    ledger = Ledger(job.artifacts)
    for path, text in texts.items():
        if not force and storage.file_digest(path) != storage.digest(text.encode()):
            ledger.check(path, _ELSEWHERE)
    for path, text in texts.items():
        ledger.write(path, text, force=True)
