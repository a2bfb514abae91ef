"""Which commits a run belongs to: any that holds exactly the files that it measured.

People measure first and commit afterwards, so this can only be asked when a run is read.
"""

import contextlib
import functools
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from opcov.checkout import git
from opcov.checkout.patching import unpatched_content
from opcov.records.runs import INPUTS, Revision, Run
from opcov.records.settings import EXAMPLES
from opcov.support import storage

# What was measured is committed soon or never.
_MOST_LATER_COMMITS = 20


def is_at(revision: Revision | None, commit: str) -> bool:
    return bool(revision and not revision.dirty and revision.commit.startswith(commit))


def belongs_to(run: Run, commit: str) -> bool:
    if is_at(run.revision, commit) or is_at(run.operator_revision, commit):
        return True
    return any(_holds(repository, commit, run) for repository in _repositories(run))


def settled(run: Run) -> Run:
    """The run under the commit that took up its local changes, or replaced its own by an amend."""
    revision, operator = (_settled(one, run) for one in (run.revision, run.operator_revision))
    return run.replace(revision=revision, operator_revision=operator)


def _settled(revision: Revision | None, run: Run) -> Revision | None:
    if revision is None:
        return None
    for repository in _repositories(run):
        if not revision.dirty and revision.commit in _reachable(repository):
            break
        for commit in _candidates(repository, revision, tuple(_measured(run, repository))):
            if _holds(repository, commit, run):
                return git.describe(repository, commit)
    return revision


def _repositories(run: Run) -> list[Path]:
    """Those that can be asked. Format 1 and pruned runs lack the list of what was measured."""
    if not (run.folder / INPUTS).exists():
        return []
    folders = [run.test_origin.parent] if run.revision else []
    folders += [run.repo] if run.operator_revision else []
    found = dict.fromkeys(filter(None, map(git.repository_of, folders)))
    return [repository for repository in found if _is_readable(repository)]


@functools.cache
def _is_readable(repository: Path) -> bool:
    with contextlib.suppress(git.OwnershipError):
        return not git.run(repository, "rev-parse", "--verify", "HEAD").status
    return False


@functools.cache
def _reachable(repository: Path) -> frozenset[str]:
    return frozenset(git.output(repository, "rev-list", "--all").split())


@functools.cache
def _candidates(repository: Path, revision: Revision, paths: tuple[str, ...]) -> list[str]:
    """Oldest first. Its own commit is one if the local changes may have been to other files."""
    if not paths:
        return []
    since = f"{revision.commit}..HEAD"
    later = git.run(repository, "rev-list", "--reverse", "--topo-order", since, "--", *paths)
    if later.status:  # The commit is another repository's.
        return []
    own = [revision.commit] if revision.dirty else []
    return own + later.stdout.split()[:_MOST_LATER_COMMITS]


def _measured(run: Run, repository: Path) -> dict[str, str | None]:
    """The digests of the files that the run read there, by path from the repository's root."""
    inputs = run.inputs()
    files = {
        Path(path): digest
        for path, digest in inputs.tests.items()
        if git.repository_of(Path(path).parent) == repository
    }
    if run.operator_revision and _tracks(repository, run.repo):
        files |= {run.repo / path: digest for path, digest in inputs.sources.items()}
    return {str(path.relative_to(repository)): digest for path, digest in files.items()}


@functools.cache
def _tracks(repository: Path, checkout: Path) -> bool:
    return checkout == repository or git.tracks(repository, checkout)


def _holds(repository: Path, commit: str, run: Run) -> bool:
    measured = _measured(run, repository)
    if not any(measured.values()):
        return False
    globbed = _globbed(run, repository, measured)
    folders = {folder for folder, _ in globbed}
    present = git.digests_at(repository, commit, tuple(sorted({*measured, *folders})))
    unread = (path for path in present.keys() - measured if _glob_of(path) in globbed)
    return not any(unread) and all(
        present.get(path) == digest
        or (path in present and _is_as_checked_out(repository, commit, path, digest, run))
        for path, digest in measured.items()
    )


def _glob_of(path: str) -> tuple[str, str]:
    file = PurePosixPath(path)
    return str(file.parent), "example" if file.name.startswith("test_aclnn_") else file.suffix


def _globbed(run: Run, repository: Path, measured: Iterable[str]) -> set[tuple[str, str]]:
    """The operator's folders and kinds of file, where a further file would have been taken too."""
    own = tuple(
        {f"{run.repo / re.split(r'(?:^|/)op_[a-z]+/', file.path)[0]}/" for file in run.files}
    )
    paths = (path for path in measured if str(repository / path).startswith(own))
    all_examples = run.test_name.endswith(EXAMPLES)
    return {_glob_of(path) for path in paths if all_examples or "/examples/" not in path}


def _is_as_checked_out(
    repository: Path, commit: str, path: str, digest: str | None, run: Run
) -> bool:
    """A file on disk differs from its blob by git's line endings, and by our own patch."""
    content, file = git.checked_out(repository, commit, path), repository / path
    if storage.digest(content) == digest:
        return True
    if not file.is_relative_to(run.repo) or storage.file_digest(file) != digest:
        return False
    return unpatched_content(run.repo, str(file.relative_to(run.repo))) == content
