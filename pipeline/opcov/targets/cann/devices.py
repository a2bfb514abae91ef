"""Giving each job an NPU of its own, among all users of this machine."""

import contextlib
import os
import time
from collections.abc import Iterator

from opcov.support import locks
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.targets import machine
from opcov.targets.machine import VISIBLE

_RETRY_SECONDS = 0.2


def visible_devices() -> list[str]:
    """The runtime numbers a machine's devices from 0, whatever their files are called."""
    named = [word.strip() for word in os.environ.get(VISIBLE, "").split(",") if word.strip()]
    return named or [str(number) for number in range(machine.npu_count())]


@contextlib.contextmanager
def claimed(wanted: int | None, events: Events) -> Iterator[dict[str, str]]:
    """Yields the environment in which a test's device 0 is the claimed one."""
    visible = visible_devices()
    if wanted is not None and visible and str(wanted) not in visible:
        raise OpcovError(f"There is no NPU {wanted} here.", f"Choose from: {', '.join(visible)}.")
    candidates = visible if wanted is None else [str(wanted)]
    if not candidates:
        yield {}
        return
    announced = False
    while True:
        for device in candidates:
            with locks.if_free(locks.machine_wide(f"npu {device}")) as held:
                if held:
                    # Left as it is, a test that names another device itself still finds it.
                    as_it_is = wanted is None and device == visible[0]
                    yield {} if as_it_is else {VISIBLE: device}
                    return
        if not announced:
            events.note(f"Waiting for NPU {' or '.join(candidates)}, which another opcov is using")
            announced = True
        time.sleep(_RETRY_SECONDS)
