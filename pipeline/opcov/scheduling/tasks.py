"""Tasks on this machine's cores. Each has a process, so that even a kill costs only one."""

import contextlib
import multiprocessing
import os
import signal
import time
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, Generic, TypeVar

import psutil

from opcov.stages.measuring import Unrun, unrun_of
from opcov.support import errors
from opcov.support.events import Collected, Events
from opcov.support.text import counted

T = TypeVar("T")
# The most that one compiler job needs.
BYTES_PER_WORKER = 2 << 30
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_REFRESH_SECONDS = 0.5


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


def worker_count(wanted: int | None) -> int:
    """As many as the cores and the memory allow, unless the user says."""
    memory = psutil.virtual_memory().available
    with contextlib.suppress(OSError, ValueError):
        memory = min(memory, int(_CONTAINER_LIMIT.read_text()))
    return wanted or max(1, min(len(os.sched_getaffinity(0)), memory // BYTES_PER_WORKER))


def run_tasks(tasks: Sequence[Task[T]], workers: int, events: Events) -> Iterator[Done[T]]:
    """Start them in order, and yield each as it ends."""
    heading = f"Running {counted(len(tasks), 'job')}, {min(workers, len(tasks))} at a time"
    with contextlib.closing(_finished(tasks, workers)) as finished:
        yield from followed([task.title for task in tasks], heading, finished, events)


def _finished(tasks: Sequence[Task[T]], workers: int) -> Generator[Done[T] | list[int], None, None]:
    context = multiprocessing.get_context("fork")
    waiting = list(enumerate(tasks))[::-1]
    running: dict[Connection, tuple[int, BaseProcess]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                index, task = waiting.pop()
                receiver, sender = context.Pipe(duplex=False)
                process = context.Process(target=_work, args=(index, task, sender))
                with sender:
                    process.start()
                running[receiver] = index, process
            yield [index for index, _ in running.values()]
            ready = wait(list(running), _REFRESH_SECONDS)
            for receiver in [receiver for receiver in running if receiver in ready]:
                yield _result(receiver, *running.pop(receiver))
    finally:
        for _, stopping in running.values():
            stopping.terminate()
        for receiver, (index, stopping) in running.items():
            _result(receiver, index, stopping)


def _work(index: int, task: Task[T], sender: Connection) -> None:
    # One interrupt, from the parent: a second one would cut the clean-up short.
    for from_the_terminal in (signal.SIGINT, signal.SIGHUP):
        signal.signal(from_the_terminal, lambda number, frame: None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
        sender.send(attempt(index, task))


def _result(receiver: Connection, index: int, process: BaseProcess) -> Done[T]:
    done: Done[T] | None = None
    with receiver, contextlib.suppress(EOFError, OSError):
        done = receiver.recv()
    process.join()
    killed = f"Its process ended with status {process.exitcode}.\nIf memory ran out, lower --jobs."
    return done or Done(index, problem=killed)
