"""The calls that searches of an operator kept. The next one goes on from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from opcov.api.description import Description
from opcov.search.wire import SLOTS, Candidate
from opcov.support import storage


class Kept(storage.Record):
    tried: int = 0
    """By all searches so far."""
    candidates: tuple[Candidate, ...] = ()
    seal: str = ""


@dataclass(frozen=True)
class Corpus:
    """It outlasts changes to the sources, but not to the signatures."""

    path: Path
    description: Description

    @classmethod
    def of(cls, artifacts: Path, operator: str, soc: str, description: Description) -> "Corpus":
        return cls(artifacts / "search" / "corpus" / f"{operator}-{soc}.json", description)

    def load(self) -> Kept:
        kept = storage.load_record(self.path, Kept) if self.path.exists() else Kept()
        return kept if kept.seal == self._seal(kept.candidates) else Kept()

    def save(self, candidates: Sequence[Candidate], tried: int) -> None:
        kept = Kept(tried=tried, candidates=tuple(candidates), seal=self._seal(candidates))
        storage.save_record(self.path, kept)

    def _seal(self, candidates: Sequence[Candidate]) -> str:
        """The engine trusts its input, so a corpus must be unchanged and fit the parameters."""
        signatures = {
            name: [int(SLOTS[parameter.kind]) for parameter in api.parameters.values()]
            for name, api in self.description.apis.items()
        }
        return storage.digest("\n".join([repr(signatures), *candidates]).encode())
