"""The search from the OpDef, on the sample's whole operator."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest

from opcov.search.launches.findings import single_numbers
from opcov.search.launches.model import Launch, Operand
from opcov.support import resources

TILING = "math/blend/op_host/blend_tiling.cpp"
KERNEL = "math/blend/op_kernel/blend.cpp"
TILE = 2048
SEARCH = ["search", "--op", "blend", "--candidates", 8000, "--json"]
# In which file, which text, and what replaces it.
PLANTED = [
    ("math/blend/CMakeLists.txt", "ACLNNTYPE aclnn", "ACLNNTYPE aclnn_exclude"),
    (
        TILING,
        "  tiling->elements = elements;",
        "  if (shape.GetDimNum() == 3 && tiles > 2) tiling->weight = 8 / (shape[1] % 37);\n"
        "  tiling->elements = elements;",
    ),
    # The kernel now reads past a short `second`, which is no launch that it is meant for.
    (TILING, "shape != context->GetInputShape(1)->GetStorageShape() ||", ""),
    # The record's padding gets a part of an address, as unset fields often do.
    (
        TILING,
        "  context->SetBlockDim(",
        "  reinterpret_cast<uint32_t*>(&tiling->weight)[1] = uintptr_t(&TileBlend) >> 12;\n"
        "  context->SetBlockDim(",
    ),
    # A last tile of one element is left out.
    (KERNEL, "at < end; at +=", "at + (at > 0) < end; at +="),
]


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted-launches")
    shutil.copytree(resources.SAMPLE, folder / "tree")
    shutil.rmtree(folder / "tree/math/blend/examples")
    for path, old, new in PLANTED:
        source = folder / "tree" / path
        assert source.read_text().count(old) == 1, f"the sample no longer has {old}"
        source.write_text(source.read_text().replace(old, new))
    (folder / "opcov.yaml").write_text("repo: tree\n")
    return folder


@pytest.fixture(scope="module")
def found(planted, opcov):
    return opcov(planted, *SEARCH)


def first_shape(finding):
    return [int(n) for n in re.findall(r"\d+", finding["row"]["input_shapes"].partition(")")[0])]


def test_both_faults_are_found_with_small_valid_launches_and_no_api(found):
    kernel, tiling = found.json["findings"]
    assert found.json["accepted"] == {} and kernel["valid"] and tiling["valid"]
    assert (kernel["kind"], first_shape(kernel)) == ("unwritten", [TILE + 1])
    assert (tiling["check"], tiling["file"]) == ("integer-divide-by-zero", TILING)
    outer, middle, inner = first_shape(tiling)
    assert middle % 37 == 0 and 2 * TILE < outer * middle * inner < 4 * TILE
    assert "2 findings from about 2 causes, 2 with a valid call" in found.stderr


def test_a_launch_that_nothing_accepted_is_listed_apart(found):
    doubts = {(one["kind"], one["doubt"], one["valid"]) for one in found.json["apart"]}
    assert doubts == {("bounds", "host code ignores the shape of second", False)}


def test_one_small_test_does_not_make_a_tensor_a_single_number():
    def launch(*shapes):
        return Launch(None, tuple((Operand("float32", shape, "ND"),) for shape in shapes), (), ())

    assert single_numbers([launch((1,), ()), launch((4, 6), (1,))]) == {(1, ()), (1, (1,))}


def test_a_reproducer_fails_until_its_fault_is_mended_and_then_it_is_gone(found, planted, opcov):
    printed = re.findall(r"opcov (measure .*finding_\d\.csv.*)", found.stderr)
    commands = list(map(shlex.split, printed))
    assert len(commands) == 2
    for command in commands:
        opcov(planted, *command, expect=1)
    for path in (TILING, KERNEL):
        shutil.copyfile(resources.SAMPLE / path, planted / "tree" / path)
    for command in commands:
        opcov(planted, *command)
    after = opcov(planted, *SEARCH).json
    assert after["gone"] == [one["note"] for one in found.json["findings"]]
    assert after["findings"] == after["apart"] == []


def test_the_clean_operator_has_no_finding_and_its_rows_score_as_foretold(home, opcov):
    clean = opcov(home, *SEARCH).json
    assert clean["findings"] == clean["apart"] == clean["runtime_faults"] == []
    launches = clean["launches"]
    assert launches["accepted"] == {"Blend": True} and launches["kernels_compiled"] == 2
    words = ["measure", "--op", "blend", "--suite", "st", "--cases", clean["rows"], "--json"]
    measured = opcov(home, *words).json
    for part in ("total", "kernel_total"):
        lines = launches[part]["lines"]
        assert measured[part]["lines"] == lines and lines["hit"] == lines["total"]
    with Path(clean["rows"]).open() as table:
        statuses = [row["status"] for row in csv.DictReader(table)]
    assert len(statuses) < 8 and set(statuses) == {"", "refused by tiling"}
