"""Tasks on this machine's cores. Each has a process, so that even a kill costs only one."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Generator, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path

import psutil

from opcov.scheduling.tasks import Done, T, Task, attempt, followed
from opcov.support.events import Events

# The most that one compiler job needs.
BYTES_PER_WORKER = 2 << 30
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_REFRESH_SECONDS = 0.5


def worker_count(wanted: int | None) -> int:
    """As many as the cores and the memory allow, unless the user says."""
    memory = psutil.virtual_memory().available
    with contextlib.suppress(OSError, ValueError):
        memory = min(memory, int(_CONTAINER_LIMIT.read_text()))
    return wanted or max(1, min(len(os.sched_getaffinity(0)), memory // BYTES_PER_WORKER))


def run_tasks(tasks: Sequence[Task[T]], workers: int, events: Events) -> Iterator[Done[T]]:
    """Start them in order, and yield each as it ends."""
    heading = f"Running {len(tasks)} jobs, {min(workers, len(tasks))} at a time"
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
