"""What changed in a checkout since its merge base with a ref, uncommitted work included."""

import codecs
import os
import re
import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from opcov.checkout import git
from opcov.support.errors import OpcovError

COMPILED = (".c", ".cc", ".cpp", ".cxx", ".asc")
SOURCE_SUFFIXES = (*COMPILED, ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl")
# Spelled out, because users' git settings change each of them.
_PLAIN_DIFF = (
    *("--relative", "--no-ext-diff", "--no-textconv", "--no-color", "--submodule=short"),
    "--ignore-submodules=none",
    *("--diff-algorithm=myers", "--indent-heuristic", "--inter-hunk-context=0"),
)
_HUNK = re.compile(rb"(?m)^@@ -\S+ \+(\d+)(?:,(\d+))? @@")


@dataclass(frozen=True)
class Changes:
    root: Path
    ref: str
    base: str
    paths: tuple[str, ...]
    """From `root`. Among them are deleted files, the old names of renamed ones, and submodules."""
    lines: dict[str, frozenset[int]]
    """The new or changed lines of each C or C++ file that has any."""


def changes_since(root: Path, ref: str, outputs: Collection[Path] = ()) -> Changes:
    """`outputs` are opcov's own folders, whose untracked files are no changes."""
    base = _merge_base(root, ref)
    names = git.output(root, "diff", *_PLAIN_DIFF, "--name-only", "--no-renames", "-z", base, "--")
    untracked = [
        path
        for path in _split(git.output(root, "ls-files", "--others", "--exclude-standard", "-z"))
        if not any((root / path).is_relative_to(out) for out in outputs if out != root)
    ]
    lines = dict(_patched_lines(root, base))
    for path in untracked:
        if path.endswith(SOURCE_SUFFIXES) and (root / path).is_file():
            lines[path] = frozenset(range(1, len((root / path).read_bytes().splitlines()) + 1))
    changed = {path: lines[path] for path in sorted(lines) if lines[path]}
    return Changes(root, ref, base, tuple(sorted({*_split(names), *untracked})), changed)


def _split(names: str) -> list[str]:
    return names.split("\0")[:-1]


def _merge_base(root: Path, ref: str) -> str:
    repository = git.repository_of(root)
    if repository is None:
        raise OpcovError(f"{root} is not in a git repository.", "Drop --since.")
    shallow = git.output(root, "rev-parse", "--is-shallow-repository").strip() == "true"
    fetch = ["git", "fetch", *(["--unshallow"] if shallow else [])]
    remote, _, branch = ref.partition("/")
    if branch and remote in git.output(root, "remote").split():
        # A clone of one branch fetches no other unless it is named.
        branch = re.split("[~^]", branch)[0]
        fetch += [remote, f"+refs/heads/{branch}:refs/remotes/{remote}/{branch}"]
    cure = f"Run `{shlex.join(fetch)}` in {repository}."
    revision = git.describe(repository, ref)
    if revision is None:
        kind = "This shallow clone" if shallow else str(repository)
        raise OpcovError(
            f"{kind} has no commit `{ref}`.", f"Check the name. If it is right: {cure}"
        )
    done = git.run(root, "merge-base", revision.commit, "HEAD")
    if done.status and shallow:
        raise OpcovError(f"This shallow clone lacks the merge base with {ref}.", cure)
    if done.status:
        raise OpcovError(f"HEAD and {ref} have no commit in common.", "Name another with --since.")
    return done.stdout.strip()


def _patched_lines(root: Path, base: str) -> Iterator[tuple[str, frozenset[int]]]:
    words = ["--unified=0", "--find-renames", "-l0", "--text", "--dst-prefix=b/", base, "--"]
    sources = [f"*{suffix}" for suffix in SOURCE_SUFFIXES]
    patch = git.output(root, "--no-literal-pathspecs", "diff", *_PLAIN_DIFF, *words, *sources)
    # Every line of a file's own text starts with + or -, so none passes for a header.
    for part in os.fsencode(patch).split(b"\ndiff --git "):
        if named := re.search(rb'(?m)^\+\+\+ ("?)b/(.*)\1\t?$', part.partition(b"\n@@ ")[0]):
            path = codecs.escape_decode(named[2])[0] if named[1] else named[2].removesuffix(b"\t")
            hunks = ((int(start), int(size or 1)) for start, size in _HUNK.findall(part))
            numbers = frozenset(n for start, size in hunks for n in range(start, start + size))
            yield os.fsdecode(path), numbers
