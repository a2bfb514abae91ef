"""opcov replaces or deletes only what it wrote and nobody changed."""

import os
from dataclasses import dataclass
from pathlib import Path

from opcov.support import storage
from opcov.support.errors import OpcovError


class _Entry(storage.Record):
    sha256: str


@dataclass(frozen=True)
class Ledger:
    """Remembers, under `artifacts`, the digest of each file that was written through it."""

    artifacts: Path

    def is_ours(self, path: Path) -> bool:
        entry = self._entry(path)
        if path.is_symlink() or not entry.exists():
            return False
        return storage.load_record(entry, _Entry).sha256 == storage.file_digest(path)

    def check(self, path: Path, next_step: str = "Move it away, or name another file.") -> None:
        """Refuse, before any work is done, a file that must not be replaced."""
        if os.path.lexists(path) and not self.is_ours(path):
            raise OpcovError(f"{path} was edited, or opcov did not write it.", next_step)

    def write(self, path: Path, content: bytes | str, *, force: bool = False) -> None:
        data = content.encode() if isinstance(content, str) else content
        if not force and storage.file_digest(path) != storage.digest(data):
            self.check(path)
        storage.prepare_artifacts(self.artifacts)
        storage.write_atomically(path, data)
        storage.save_record(self._entry(path), _Entry(sha256=storage.digest(data)))

    def write_keeping_edits(self, path: Path, content: bytes | str) -> Path | None:
        """For a place that opcov chose. Returns the new name of an edited file that was there."""
        data = content.encode() if isinstance(content, str) else content
        kept = None
        differs = os.path.lexists(path) and storage.file_digest(path) != storage.digest(data)
        if differs and not self.is_ours(path):
            kept = path.rename(storage.unused_name_beside(path, "edited"))
        self.write(path, data)
        return kept

    def remove(self, path: Path) -> bool:
        """Returns whether the file was ours, and so is gone."""
        if ours := self.is_ours(path):
            path.unlink()
            self._entry(path).unlink()
        return ours

    def _entry(self, path: Path) -> Path:
        name = storage.digest(os.fsencode(os.path.relpath(path, self.artifacts)))[:24]
        return self.artifacts / "written" / f"{name}.json"
