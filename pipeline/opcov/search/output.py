"""Writing the found cases where the user asked, without losing a file of theirs."""

from pathlib import Path

from opcov.support import storage
from opcov.support.errors import OpcovError

_SEAL = b"# Digest of the text above, by which `opcov search` tells whether it was edited: "


def check_destination(path: Path, *, force: bool) -> None:
    if path.suffix.lower() not in (".yaml", ".yml") or path.is_dir():
        raise OpcovError(f"`search` writes a YAML case file, not {path}.", "End --output in .yaml.")
    present = storage.read_bytes(path) if path.exists() and not force else b""
    if present.strip() and not storage.is_sealed(present, _SEAL):
        raise OpcovError(
            f"{path} exists, and may hold work of yours.",
            "Choose another --output, or replace it with --force.",
        )


def write_cases(path: Path, text: str, *, replaceable: bool, force: bool) -> None:
    """A later search may replace the file only if it is `replaceable` and was not edited."""
    check_destination(path, force=force)
    storage.write_atomically(path, storage.sealed(text.encode(), _SEAL) if replaceable else text)
