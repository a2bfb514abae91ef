"""A piece of work, what became of it, and the progress of many."""

import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from opcov.stages.measuring import Unrun, unrun_of
from opcov.support import errors
from opcov.support.events import Collected, Events

T = TypeVar("T")


@dataclass(frozen=True)
class Task(Generic[T]):
    """`function(*args, events)`. Its value must survive pickling."""

    title: str
    function: Callable[..., T]
    args: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Done(Generic[T]):
    index: int
    """The task's place in the list that was given."""
    value: T | None = None
    problem: str = ""
    idle: bool = False
    """The problem is only that there was nothing to run."""
    seconds: float = 0
    warnings: tuple[str, ...] = ()
    unrun: Unrun | None = None


def attempt(index: int, task: Task[T]) -> Done[T]:
    """Whatever goes wrong costs this task alone."""
    began, events = time.monotonic(), Collected()
    value, problem, idle, unrun = None, "", False, None
    try:
        value = task.function(*task.args, events)
    except errors.EXPECTED as error:
        problem, idle = errors.explain(error), isinstance(error, errors.NothingToRunError)
        unrun = unrun_of(error)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        problem = f"opcov itself failed: {error!r} in {place.name}.\nPlease report this."
    seconds = time.monotonic() - began
    return Done(index, value, problem, idle, seconds, tuple(events.warnings), unrun)


def followed(
    titles: list[str], heading: str, finished: Iterable[Done[T] | list[int]], events: Events
) -> Iterator[Done[T]]:
    """One progress display. `finished` also yields, now and then, the tasks that are running."""
    count, problems, began = 0, 0, time.monotonic()
    warned: set[str] = set()
    with events.progress(heading) as show:
        for item in finished:
            if isinstance(item, list):
                running = ", ".join(titles[index] for index in item[:6])
                state = f"{count} of {len(titles)} done, {problems} without a result"
                show(f"{state}, {time.monotonic() - began:.0f} s. {running}")
                continue
            count, problems = count + 1, problems + bool(item.problem)
            ending = item.problem.partition("\n")[0] or f"{item.seconds:.1f} s"
            events.note(f"[{count}/{len(titles)}] {titles[item.index]}: {ending}")
            for warning in item.warnings:
                if warning not in warned:
                    warned.add(warning)
                    events.warn(warning)
            yield item
