"""One operator to measure with one suite: all that a worker needs, and nothing of a process."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from opcov.records.findings import AcceptedFinding
from opcov.records.profiles import Profile
from opcov.records.runs import Moving
from opcov.records.settings import Settings, with_paths
from opcov.stages.subject import Subject
from opcov.stages.workspace import Workspace, open_workspace
from opcov.support import resources, storage
from opcov.support.events import Events


class Job(storage.Record):
    """Its paths start from `folder`, or from opcov's own data, so that it can move."""

    folder: Path
    options: Settings
    operator: Profile
    profile_folder: Path | None = None
    generated: Subject | None = None
    """The program made from the cases, if there are any."""
    accepted: tuple[AcceptedFinding, ...] = ()
    backfilling: Moving | None = None

    @classmethod
    def of(
        cls,
        settings: Settings,
        profile: Profile,
        generated: Subject | None = None,
        accepted: tuple[AcceptedFinding, ...] = (),
    ) -> "Job":
        def relative(path: Path) -> Path:
            if path.is_relative_to(resources.PACKAGE):
                return _BUNDLED / path.relative_to(resources.PACKAGE)
            return Path(os.path.relpath(path, settings.folder))

        return cls(
            folder=settings.folder,
            options=with_paths(settings, relative),
            operator=profile.model_copy(update={"folder": None}),
            profile_folder=profile.folder and relative(profile.folder),
            generated=generated and with_paths(generated, relative),
            accepted=accepted,
        )

    @property
    def settings(self) -> Settings:
        return with_paths(self.options, self._absolute)

    @property
    def profile(self) -> Profile:
        folder = self.profile_folder and self._absolute(self.profile_folder)
        return self.operator.model_copy(update={"folder": folder})

    @property
    def subject(self) -> Subject | None:
        return self.generated and with_paths(self.generated, self._absolute)

    def with_options(self, **changes: Any) -> "Job":
        return self.model_copy(update={"options": self.options.model_copy(update=changes)})

    @property
    def title(self) -> str:
        return self.operator.name + (" (unit)" if self.options.suite == "unit" else "")

    def open(self, events: Events, *, to_run: bool = True) -> AbstractContextManager[Workspace]:
        return open_workspace(
            self.settings,
            self.profile,
            events,
            generated=self.subject,
            accepted=self.accepted,
            to_run=to_run,
            backfilling=self.backfilling,
        )

    def _absolute(self, path: Path) -> Path:
        if path.is_relative_to(_BUNDLED):
            return resources.PACKAGE / path.relative_to(_BUNDLED)
        return Path(os.path.normpath(self.folder / path))


MakeJob = Callable[[Settings, Profile], Job]
_BUNDLED = Path("<opcov>")
