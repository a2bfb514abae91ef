"""What travels between the user's machine and a worker that shares no disk with it."""

import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from opcov.checkout import git
from opcov.checkout.build_inputs import listed_inputs
from opcov.support import storage
from opcov.support.errors import OpcovError

_MANIFEST = "unpacked.json"


# The compressed content, its digest, and whether it is executable. It has plain types only,
# so that a worker with another opcov can still receive it, and say so.
Packed = tuple[bytes, str, bool]
# By path from the folder that the files are unpacked into.
PackedFiles = dict[str, Packed]


class _Unpacked(storage.Record):
    digests: dict[str, str]


def pack(files: Iterable[Path], root: Path) -> PackedFiles:
    found = {}
    for path in filter(Path.is_file, files):
        content = path.read_bytes()
        packed = (zlib.compress(content, 1), storage.digest(content), os.access(path, os.X_OK))
        found[str(path.relative_to(root))] = packed
    return found


def unpack(files: PackedFiles, folder: Path) -> None:
    for name, (compressed, sha256, executable) in files.items():
        content = zlib.decompress(compressed)
        if storage.digest(content) != sha256 or ".." in Path(name).parts or name[0] == "/":
            raise OpcovError(f"{name} arrived damaged.", "Run the command again.")
        storage.write_atomically(folder / name, content)
        if executable:
            (folder / name).chmod(0o755)


def synchronise(files: PackedFiles, folder: Path) -> None:
    """Write only what differs from the last time, so that the build there stays current."""
    manifest = folder / _MANIFEST
    before = storage.load_record(manifest, _Unpacked).digests if manifest.exists() else {}
    wanted = {name: sha256 for name, (_, sha256, _) in files.items()}
    if before == wanted:
        return
    # Should this be cut short, the files that it touches are known to be unknown.
    doubtful = {n: "" for n in before.keys() | wanted.keys() if before.get(n) != wanted.get(n)}
    storage.save_record(manifest, _Unpacked(digests=before | doubtful))
    for name in before.keys() - wanted.keys():
        (folder / name).unlink(missing_ok=True)
    unpack({name: packed for name, packed in files.items() if name in doubtful}, folder)
    storage.save_record(manifest, _Unpacked(digests=wanted))


def tree_files(root: Path, artifacts: Path) -> Iterator[Path]:
    """Committed or not, but nothing that git ignores."""
    if git.repository_of(root) is None:
        raise OpcovError(
            f"{root} is in no git repository, so opcov cannot tell its sources from private files.",
            "Run `git init` there.",
        )
    listing = git.output(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for path in (root / name for name in listing.split("\0") if name):
        if path.is_relative_to(artifacts):
            continue
        if not path.is_symlink():
            yield path
        elif path.is_dir():
            sources = listed_inputs(path, [path], artifacts)
            yield from (Path(source) for source in sources)
        elif path.suffix in (".h", ".hpp", ".cpp", ".cc", ".txt", ".cmake", ".sh"):
            yield path
