"""Each kind of finding, on a faulty kernel and on a correct one that looks like it."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kernel_runner import Kernels, Out, Workspace

SOURCE = Path(__file__).with_name("checks.cpp")
KINDS = "launch|bounds|alignment|uninitialised|unwritten|sync|race"
NAMES = re.findall(rf"^CHECK\(((?:{KINDS})_\w+)\)", SOURCE.read_text(), re.MULTILINE)
A = np.arange(1, 257, dtype=np.float32)


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    return Kernels(SOURCE, tmp_path_factory.mktemp("checks"), counters=True)


def launch(kernels, name, faulty, **options):
    b, work = np.zeros_like(A), np.zeros(264, np.float32)
    blocks = 2 if name.startswith("race") or name == "sync_lone_barrier" else 1
    arguments = (A, Out(b), faulty, Workspace(work, initialised=name == "race_polled_flag"))
    return kernels.run(name, *arguments, blocks=blocks, **options), b


@pytest.mark.parametrize("name", NAMES)
def test_a_fault_is_found_on_its_line(kernels, name):
    launched, _ = launch(kernels, name, faulty=True)
    assert set(launched.kinds) == {name.partition("_")[0]}, launched.report
    finding = launched.report.findings[0]
    assert "// here" in launched.text(finding.place)
    if "no order" in finding.message:
        assert "other" in launched.text(finding.other)


@pytest.mark.parametrize("name", NAMES)
def test_its_look_alike_is_clean_and_right(kernels, name):
    launched, b = launch(kernels, name, faulty=False)
    assert launched.clean, launched.report
    assert (b == A).all()


def test_a_finding_names_the_operand_that_matters(kernels):
    launched, _ = launch(kernels, "uninitialised_second_source", faulty=True)
    [finding] = launched.report.findings
    assert "bytes 992 to 1055 of the buffer at 1056" in finding.message


def test_only_an_overrun_far_past_its_tensor_ends_the_launch(kernels):
    assert launch(kernels, "bounds_write", faulty=True)[0].finished
    launched, _ = launch(kernels, "bounds_runaway", faulty=True)
    assert not launched.finished
    [finding] = launched.report.findings
    assert finding.message.startswith("it writes bytes 0 to ")


def test_a_race_names_both_cores_and_calls(kernels):
    launched, _ = launch(kernels, "race_overlapping_tails", faulty=True)
    [finding] = launched.report.findings
    places = [launched.place(access) for access in (finding.place, finding.other)]
    assert [(place.core, place.call) for place in places] == [(1, "DataCopy"), (0, "DataCopy")]
    assert finding.message.endswith("b[128] depends on them")


@pytest.mark.parametrize("name", ["scalar_after_copy", "vector_after_vector"])
def test_only_automatic_synchronisation_orders_these(kernels, name):
    assert launch(kernels, name, False)[0].clean
    assert launch(kernels, name, False, auto_sync=False)[0].kinds == ["sync"]


def test_a_division_by_zero_has_a_place_and_no_verdict(kernels):
    launched, _ = launch(kernels, "divides", faulty=False)
    assert not launched.finished
    assert not launched.kinds
    assert launched.text(launched.report.lack.place).startswith("CHECK(divides)")


def test_more_blocks_than_cores_cannot_meet(kernels):
    b, work = np.zeros_like(A), np.zeros_like(A)
    for blocks, kinds in ((48, []), (49, ["sync"])):
        launched = kernels.run("sync_lone_barrier", A, Out(b), 0, Workspace(work), blocks=blocks)
        assert launched.kinds == kinds


@settings(max_examples=40)
@given(size=st.integers(2500, 60000), blocks=st.integers(1, 50))
def test_a_usual_kernel_is_clean_at_any_size(kernels, size, blocks):
    a, b = np.random.default_rng(size).random((2, size), np.float32)
    c = np.zeros_like(a)
    launched = kernels.run("queued_add", a, b, Out(c), size, blocks=blocks)
    assert launched.clean, launched.report
    assert (c == a + b).all()
    writer = launched.place(launched.report.writer("c", c.nbytes - 1))
    assert (writer.core, writer.call) == (blocks - 1, "DataCopyPad")
