import itertools
import shutil

import pytest
from tiny_project import Project

from opcov.records.counts import Count, Counts
from opcov.records.runs import load_run


@pytest.fixture(scope="session")
def real_run(tmp_path_factory, opcov):
    project = Project(tmp_path_factory.mktemp("one-run"), opcov)
    return load_run(project.artifacts, project.measure().json["run"])


@pytest.fixture
def copy_run(real_run, tmp_path):
    """`copy_run(hit=3, total=9, **fields)` stores a variant of a real run under tmp_path."""
    numbers = itertools.count()

    def copy(hit=None, total=100, **fields):
        name = f"20260101-000000-{next(numbers):06}"
        folder = shutil.copytree(real_run.folder, tmp_path / "artifacts/runs" / name)
        if hit is not None:
            count = Count(hit=hit, total=total)
            counts = Counts(lines=count, branches_executed=count, branches_taken=count)
            fields["files"] = (real_run.files[0].model_copy(update={"counts": counts}),)
        return real_run.save(id=name, folder=folder, **fields)

    return copy
