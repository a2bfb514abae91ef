"""The 950's queues have a mutex for each buffer, where the other chips' use flags."""

from pathlib import Path

import numpy as np
import pytest
from call_cases import A5
from kernel_runner import Kernels, Out

SOURCE = Path(__file__).with_name("queues.cpp")
A = np.arange(1, 257, dtype=np.float32)


@pytest.fixture(scope="module")
def by_chip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queues")
    return Kernels(SOURCE, folder), Kernels(SOURCE, folder, A5)


@pytest.mark.parametrize("name", ["named_positions", "more_buffers_than_event_ids"])
def test_it_is_right_on_the_950_alone(by_chip, name):
    older, newer = by_chip
    assert older.run(name, A, Out(np.zeros_like(A)), False).kinds == ["sync"]
    b = np.zeros_like(A)
    launched = newer.run(name, A, Out(b), False)
    assert launched.clean, launched.report
    assert (b == A).all()


def test_a_queue_between_two_copies_does_not_wait_for_the_vector_unit(by_chip):
    assert by_chip[1].run("named_positions", A, Out(np.zeros_like(A)), True).kinds == ["sync"]
