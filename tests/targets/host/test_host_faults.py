"""Every fault of faults.yaml changes the output on its routes, and on no other."""

import numpy as np
import pytest
import yaml
from host_device import SENTINEL, Device, blank

from opcov.support import resources

LISTED = yaml.safe_load((resources.HOSTKIT / "kernels/faults.yaml").read_text())["operators"]
ROWS = np.random.default_rng(0).uniform(0.5, 2, (3, 600))


def probe(device, operator, route):
    """A call on that route which every fault of the operator affects."""
    values = ROWS.astype(np.float64 if route == "aicpu" else np.float16)
    if operator == "cumsum" and route == "cube":
        return device.cumsum(np.resize(values, (12800, 512)))
    if operator == "cumsum":
        return device.cumsum(values, exclusive=True, reverse=True)
    out = blank(values.shape, values.dtype)
    if operator == "add":
        return device.call("Add", values, values[0], np.int32(3), out)
    if operator == "mul":
        kind = np.complex128 if route == "aicpu" else np.complex64
        first, second = (values * (1 + 2j)).astype(kind), (values[0] * (-3 + 1j)).astype(kind)
        return device.call("Mul", first, second, blank(values.shape, kind))
    if operator == "pow":
        # Half of the exponents are whole, and half of those meet a negative base.
        base, exponent = np.resize([-1, 1, 1, 1], 600) * values, np.resize([3, 1.5], 600)
        return device.call("PowTensorTensor", *(x.astype(out.dtype) for x in (base, exponent)), out)
    if operator == "celu_v3":
        return device.call("CeluV3", -values, 2.0, out)
    return device.call("Polar", values.astype("f"), values[0].astype("f"), out.astype(np.complex64))


@pytest.fixture(scope="module")
def healthy(device):
    routes = {(op, route) for op, faults in LISTED.items() for route in faults[0]["routes"]}
    return {key: probe(device, *key).out for key in routes}


@pytest.mark.parametrize(
    ("operator", "fault", "route"),
    [
        (operator, fault["name"], route)
        for operator, faults in LISTED.items()
        for fault in faults
        for route in fault["routes"]
    ],
)
def test_a_fault_is_large_and_keeps_to_its_route(toolkit, healthy, operator, fault, route):
    elsewhere = "aicore" if route == "aicpu" else "aicpu"
    with Device(toolkit, fault=f"{fault}@{route}") as device:
        outcome = probe(device, operator, route)
        if (operator, elsewhere) in healthy:
            untouched = probe(device, operator, elsewhere).out
            assert np.array_equal(untouched, healthy[operator, elsewhere])
    assert (outcome.status, outcome.route) == (0, route)
    actual, expected = (x[-3:].astype(complex) for x in (outcome.out, healthy[operator, route]))
    assert not np.allclose(actual, expected, rtol=2e-3, atol=2e-3)


def test_the_symptoms_differ(toolkit):
    # The result is cast on its way out, so it passes through the workspace.
    ones, out = np.ones(3, np.int32), blank(3, np.float32)
    for fault, expected in [
        ("zeros", [0, 0, 0]),
        ("unwritten", [SENTINEL] * 3),
        ("last-element", [2, 2, 3]),
    ]:
        with Device(toolkit, fault=fault) as device:
            assert device.call("Add", ones, ones, np.int32(1), out).out.tolist() == expected
