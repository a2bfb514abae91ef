"""What opcov asks git. Nothing here writes to a repository."""

import contextlib
import functools
import io
import os
import shlex
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

from opcov.checkout.patching import unpatched_content
from opcov.records.runs import Revision
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.process import UNTRANSLATED, Captured, Command, capture

_ENVIRONMENT = {
    **UNTRANSLATED,
    "GIT_DIFF_OPTS": None,
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_DIR": None,
    "GIT_WORK_TREE": None,
    "GIT_INDEX_FILE": None,
}


class OwnershipError(OpcovError):
    """git's refusal stands: another user's repository can make it run that user's commands."""

    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"git refuses to read {folder}, because another user owns it.",
            f"If you trust it: git config --global --add safe.directory {shlex.quote(str(folder))}",
        )


def run(folder: Path, *words: str | Path) -> Captured:
    done = capture(Command(["git", "-C", folder, *words], env=_ENVIRONMENT))
    if done.status and "safe.directory" in done.stderr:
        raise OwnershipError(repository_of(folder) or folder)
    return done


def output(folder: Path, *words: str | Path) -> str:
    done = run(folder, *words)
    if done.status:
        raise OpcovError(
            f"git {words[0]} failed in {folder}: {done.stderr.strip().partition(chr(10))[0]}",
            "Check the commit names; a shallow clone needs `git fetch --unshallow`.",
        )
    return done.stdout


def repository_of(folder: Path) -> Path | None:
    if not shutil.which("git"):
        return None
    return next((f for f in (folder, *folder.parents) if (f / ".git").exists()), None)


def describe(repository: Path, name: str) -> Revision | None:
    words = ["--no-show-signature", "--format=%H %ct %s", "--end-of-options", f"{name}^{{commit}}"]
    done = run(repository, "log", "-1", *words, "--")
    if done.status or not done.stdout:
        return None
    commit, seconds, subject = done.stdout.rstrip("\n").split(" ", 2)
    return Revision(
        commit=commit,
        committed=datetime.fromtimestamp(int(seconds), timezone.utc),
        depth=int(output(repository, "rev-list", "--count", commit)),
        subject=os.fsencode(subject).decode(errors="replace"),
    )


@dataclass(frozen=True)
class _Status:
    asked_ns: int
    head: Revision | None
    changed: list[str]


_remembered: list[dict[Path, _Status]] = []
_CLOCK_TICK_NS = 20_000_000


@contextlib.contextmanager
def remembering() -> Iterator[None]:
    """Meanwhile `revision_of` asks once for a repository's status, which is slow in a large one.

    Processes that are forked inherit the answers.
    """
    _remembered.append({})
    try:
        yield
    finally:
        _remembered.pop()


def revision_of(
    folder: Path,
    used: list[Path],
    checkout: Path,
    warn: Callable[[str], None] = lambda text: None,
    read: Iterable[Path] = (),
) -> Revision | None:
    """HEAD, dirty if a tracked file differs (our patch aside) or a `used` file is untracked.

    A remembered status holds only if no `used` or `read` file was touched since.
    """
    repository = repository_of(folder)
    try:
        status = _status(repository, [*used, *read]) if repository else None
    except OwnershipError as refusal:
        warn(f"No commit is recorded for this run: {refusal.cause} {refusal.next_step}")
        return None
    if repository is None or status is None or status.head is None:
        return None
    dirty = any(not _is_our_patch(repository, path, checkout) for path in status.changed)
    if not dirty and used:
        dirty = run(repository, "ls-files", "--error-unmatch", "--", *used).status != 0
    return status.head.replace(dirty=dirty)


def _status(repository: Path, files: list[Path]) -> _Status:
    answers = _remembered[0] if _remembered else {}
    with contextlib.suppress(KeyError, OSError):
        known = answers[repository]
        if all(path.stat().st_ctime_ns < known.asked_ns - _CLOCK_TICK_NS for path in files):
            return known
    asked_ns, head = time.time_ns(), describe(repository, "HEAD")
    words = ("status", "--porcelain", "-z", "-uno", "--no-renames")
    entries = output(repository, *words).split("\0") if head else []
    answers[repository] = _Status(asked_ns, head, [entry[3:] for entry in entries if entry])
    return answers[repository]


def _is_our_patch(repository: Path, path: str, checkout: Path) -> bool:
    if not (repository / path).is_relative_to(checkout):
        return False
    original = unpatched_content(checkout, str((repository / path).relative_to(checkout)))
    return original is not None and checked_out(repository, "HEAD", path) == original


def checked_out(repository: Path, commit: str, path: str) -> bytes:
    """A commit's file as a checkout would write it."""
    return os.fsencode(run(repository, "cat-file", "--filters", f"{commit}:{path}").stdout)


@functools.cache
def digests_at(repository: Path, commit: str, paths: tuple[str, ...]) -> dict[str, str]:
    """Of a commit's files at and under `paths`. Empty if the repository lacks the commit."""
    listing = run(repository, "ls-tree", "-r", "-l", "-z", commit, "--", *paths).stdout
    blobs, sizes = {}, {}
    for entry in filter(None, listing.split("\0")):
        facts, path = entry.split("\t", 1)
        _, kind, blob, size = facts.split()
        if kind == "blob":
            blobs[path], sizes[blob] = blob, int(size)
    joined = io.BytesIO(os.fsencode(output(repository, "show", *sizes)) if sizes else b"")
    digests = {blob: storage.digest(joined.read(size)) for blob, size in sizes.items()}
    return {path: digests[blob] for path, blob in blobs.items()}


def tracks(repository: Path, path: Path) -> bool:
    """Whether any commit has this file or folder. A nested repository is not tracked."""
    return (
        repository_of(path) == repository
        and run(repository, "rev-list", "-1", "--all", "--", path).stdout != ""
    )


def has_file(repository: Path, commit: str, path: Path) -> bool:
    return run(repository, "ls-tree", commit, "--", path).stdout != ""


def commits_in(repository: Path, commit_range: str) -> list[str]:
    """Oldest first, along first parents. A single name stands for its whole history."""
    words = ["--reverse", "--first-parent", "--end-of-options", commit_range, "--"]
    return output(repository, "rev-list", *words).split()


def borrow(repository: Path, copy: Path) -> None:
    """A clone that shares the repository's objects and leaves no trace in it."""
    output(copy.parent, "clone", "--quiet", "--shared", "--no-checkout", "--", repository, copy)


def switch(copy: Path, commit: str) -> None:
    output(copy, "checkout", "--quiet", "--force", "--detach", commit)
