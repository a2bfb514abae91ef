"""Grouping kernel launches into calls. msprof does not mark where a call ends."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from opcov.perf.msprof import Launch
from opcov.support.errors import OpcovError
from opcov.support.iterables import by_key

Call = tuple[Launch, ...]
MAX_PERIOD = 256


@dataclass(frozen=True)
class Grouping:
    """What the user knows about a call: its number of launches, or its last kernel."""

    launches: int | None = None
    last_kernels: tuple[str, ...] = ()
    option: str = "--launches"


def api_of(launch: Launch) -> str | None:
    """An aclnn call names its launches `aclnnApi_Step_Kernel`."""
    return launch.name.partition("_")[0] if launch.name.lower().startswith("aclnn") else None


def kernel_of(launch: Launch) -> str:
    return launch.name.rpartition("_")[2] if api_of(launch) else launch.name


def owner_of(launch: Launch) -> str:
    return api_of(launch) or launch.name


def group_calls(launches: Sequence[Launch], grouping: Grouping, origin: str) -> list[Call]:
    """Unless told otherwise, a call stays within one API, and a plain kernel is a call."""

    def series_of(launch: Launch) -> str:
        if grouping.launches:
            return ""
        return api_of(launch) or ("" if grouping.last_kernels else launch.name)

    return _grouped(launches, series_of, grouping, origin)


def chain_calls(launches: Sequence[Launch], option: str, origin: str) -> list[Call]:
    """Read the launches of several APIs or kernels as the steps of one operation."""
    steps = by_key(((launch.device, launch.name), launch) for launch in launches)
    one_after_another = [launch for step in steps.values() for launch in step] == list(launches)
    one_device = len({device for device, _ in steps}) == 1
    if one_after_another and one_device and len({len(step) for step in steps.values()}) == 1:
        # Each step was timed in a loop of its own.
        return list(zip(*steps.values(), strict=True))
    return _grouped(launches, lambda launch: "", Grouping(option=option), origin)


def _grouped(
    launches: Sequence[Launch], series_of: Callable[[Launch], str], grouping: Grouping, origin: str
) -> list[Call]:
    series = by_key(((launch.device, series_of(launch)), launch) for launch in launches)
    calls: list[Call] = []
    for (_, owner), own in series.items():
        subject = f"{origin}: the {len(own)} launches{owner and f' of {owner}'}"
        bounds = itertools.pairwise([0, *_call_ends(own, grouping, subject)])
        calls += [tuple(own[start:end]) for start, end in bounds]
    return calls


def _call_ends(launches: list[Launch], grouping: Grouping, subject: str) -> Sequence[int]:
    count, kernels = len(launches), [kernel_of(launch) for launch in launches]
    last = {kernel.lower() for kernel in grouping.last_kernels}
    named_ends = [n for n, kernel in enumerate(kernels, 1) if kernel.lower() in last]
    if named_ends and not grouping.launches:
        if named_ends[-1] != count:
            raise OpcovError(
                f"{subject} end with {kernels[-1]}.",
                "Add it to --ends-with, or leave other operators out with --only.",
            )
        return named_ends
    size = grouping.launches or _period([launch.name for launch in launches])
    if not size:
        raise OpcovError(
            f"{subject} can be grouped into calls in more than one way: "
            f"{', '.join(kernels[:12])}{', ...' if count > 12 else ''}.",
            f"Give the launches per call with {grouping.option} N, "
            "or the kernel that ends a call with --ends-with KERNEL.",
        )
    if count % size:
        raise OpcovError(
            f"{subject} do not divide into calls of {size}.",
            f"Check {grouping.option}, or leave other operators out with --only.",
        )
    return range(size, count + 1, size)


def _period(names: list[str]) -> int | None:
    """The length of the sequence that repeats, or of the only call. None if neither is clear."""
    for period in range(1, min(len(names), MAX_PERIOD) + 1):
        if len(names) % period == 0 and names[period:] == names[:-period]:
            first, last, inner = names[0], names[period - 1], names[1 : period - 1]
            # Calls of several kinds, run together, would repeat a first or a last kernel.
            unclear = (
                first in inner or last in inner or (first == last and period == len(names) > 1)
            )
            return None if unclear else period
    return None
