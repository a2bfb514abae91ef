"""Each hazard of SIMT threads, on a faulty kernel and on a correct one that looks like it."""

import re
from pathlib import Path

import numpy as np
import pytest
from call_cases import A5
from hypothesis import given, settings
from hypothesis import strategies as st
from kernel_runner import Kernels, Out

SOURCE = Path(__file__).with_name("threads.cpp")
NAMES = re.findall(r"^CHECK\w*\((\w+)\)", SOURCE.read_text(), re.MULTILINE)
A = np.arange(1, 257, dtype=np.float32)


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    return Kernels(SOURCE, tmp_path_factory.mktemp("threads"), A5, counters=True)


@pytest.mark.parametrize("name", NAMES)
def test_a_threads_fault_is_found_on_its_line(kernels, name):
    launched = kernels.run(name, A, Out(np.zeros_like(A)), True)
    assert set(launched.kinds) == {name.partition("_")[0]}, launched.report
    finding = launched.report.findings[0]
    assert "// here" in launched.text(finding.place)
    if "no order" in finding.message:
        assert "other" in launched.text(finding.other)
        assert ("another thread" in finding.message) == name.startswith("race")


@pytest.mark.parametrize("name", NAMES)
def test_its_look_alike_is_clean_and_right(kernels, name):
    b = np.zeros_like(A)
    launched = kernels.run(name, A, Out(b), False)
    assert launched.clean, launched.report
    assert (b == A).all()


def test_each_thread_knows_its_place(kernels):
    out = np.zeros((2, 3, 4, 5), np.int32)
    assert kernels.run("places", Out(out), blocks=2).clean
    assert (out == 20000 + np.tensordot([1000, 100, 10, 1], np.indices(out.shape), 1)).all()


@settings(max_examples=20)
@given(size=st.integers(1, 5000), targets=st.integers(1, 3000), blocks=st.integers(1, 9))
def test_threads_may_scatter_to_one_element(kernels, size, targets, blocks):
    at = np.random.default_rng(size).integers(targets, size=size, dtype=np.int32)
    last, counts = np.zeros((2, targets), np.int32)
    launched = kernels.run("scatter", at, Out(last, True), Out(counts, True), size, blocks=blocks)
    assert launched.clean, launched.report
    assert (counts == np.bincount(at, minlength=targets)).all()
    assert (at[last[at]] == at).all()


def test_lanes_that_leave_a_loop_apart_give_no_verdict(kernels):
    launched = kernels.run("parted", Out(np.zeros(32, np.int32)))
    assert not launched.finished
    assert not launched.kinds
    assert "round <= i % 2" in launched.text(launched.report.lack.place)
