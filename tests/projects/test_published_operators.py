"""A bundled operator with a stand-in is the real one in a checkout that has it."""

import shutil

import pytest

from opcov.api.description import load_description
from opcov.cases.builder import build_case
from opcov.projects.discovery import chosen_profiles
from opcov.records.settings import load_settings
from opcov.stages.job import resolve
from opcov.support import resources

CELU = "experimental/activation/celu_v3"


@pytest.mark.parametrize("name", ["celu_v3", CELU])
def test_its_bundled_files_go_with_the_real_code(tmp_path, name):
    root = shutil.copytree(resources.SAMPLE, tmp_path / "ops")
    settings = load_settings(root, {"op": "celu_v3", "target": "host"})
    assert not resolve(settings, chosen_profiles(settings)[0]).has_sources

    shutil.copytree(root / "math/blend", root / CELU)
    settings = load_settings(root, {"op": name, "target": "host"})
    job = resolve(settings, chosen_profiles(settings)[0])
    assert (job.has_sources, job.profile.directory, job.profile.experimental) == (True, CELU, True)
    assert job.profile.require("cases.yaml").is_relative_to(resources.OPERATORS)


def test_cases_that_were_stored_with_alpha_as_a_scalar_still_open(bundled):
    description = load_description(bundled("celu_v3"))
    stored = build_case(description, {"shape": [2], "alpha": {"value": 0.5, "dtype": "float32"}})
    assert stored == build_case(description, {"shape": [2], "alpha": 0.5})
