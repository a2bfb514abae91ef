"""The one place that starts processes."""

import contextlib
import os
import select
import shlex
import signal
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from opcov.support.errors import OpcovError
from opcov.support.logs import Lines, bounded_log

UNTRANSLATED = {"LC_ALL": "C", "LANGUAGE": None}
_BLOCK_BYTES = 1 << 20
_POLL_SECONDS = 0.1
# Once its input closes, which the kernel does even if opcov is killed, this kills process group $0
# and whatever left it, as ninja's jobs and daemons do: those still carry variable $1.
_REAPER = """read -r _
kill -s KILL -- "-$0"
for _ in 1 2 3 4 5; do
  marked=$(grep -lsz "^$1=" /proc/[0-9]*/environ | cut -d/ -f3)
  [ -n "$marked" ] || break
  kill -s KILL $marked
done"""
OnLines = Callable[[bytes], None]


@dataclass(frozen=True)
class Command:
    """An argument list. `env` holds changes to opcov's own environment; None unsets."""

    argv: Sequence[str | Path]
    cwd: Path | None = None
    env: Mapping[str, str | None] = field(default_factory=dict)
    summary: str = ""
    """Shown in place of arguments that would tell a reader nothing."""

    def __str__(self) -> str:
        return self.summary or shlex.join(str(word) for word in self.argv)

    def with_env(self, changes: Mapping[str, str | None]) -> "Command":
        return replace(self, env={**self.env, **changes})

    def with_flags(self, *flags: str) -> "Command":
        return replace(self, argv=[*self.argv, *flags])

    def environment(self) -> dict[str, str]:
        # With no PWD, a shell reports the real folder and not a link that leads to it.
        merged = {**os.environ, "PWD": None, **self.env}
        return {name: value for name, value in merged.items() if value is not None}


@dataclass(frozen=True)
class Captured:
    status: int
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Finished:
    """`status` is in the shell's form: 128 plus the number of a fatal signal."""

    status: int
    seconds: float
    stopped: bool


def capture(command: Command) -> Captured:
    """Run a short command whose output fits in memory."""
    with _start(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        try:
            output, errors = child.communicate()
        except BaseException:
            _kill_with_descendants(child.pid)
            raise
    return Captured(child.returncode, os.fsdecode(output), errors.decode(errors="replace"))


def hand_over(command: Command) -> int:
    """Run a command that talks to the user. Ctrl-C is for it alone."""
    earlier = signal.signal(signal.SIGINT, lambda *_: None)  # Unlike SIG_IGN, it is not inherited.
    try:
        sys.stdout.flush()
        with _start(command, stdout=sys.stdout) as child:
            try:
                return child.wait()
            except BaseException:
                _kill_with_descendants(child.pid)
                raise
    finally:
        signal.signal(signal.SIGINT, earlier)


def converse(command: Command, log: Path, inherited: Sequence[int]) -> subprocess.Popen[bytes]:
    """Start a command that answers requests until its input ends. Its errors are added to `log`."""
    with log.open("ab") as errors:
        return _start(command, stdin=subprocess.PIPE, stderr=errors, pass_fds=inherited)


def stream(
    command: Command,
    log: Path,
    *,
    on_lines: OnLines = lambda block: None,
    should_stop: Callable[[], bool] = lambda: False,
    side_channel: tuple[str, OnLines] | None = None,
) -> Finished:
    """Run a command, none of whose processes outlives the call.

    Output goes to `log`, and to `on_lines` in blocks of whole lines, so memory stays bounded.
    `should_stop` is asked several times a second. A `side_channel` is a second pipe into the log:
    the variable that tells the command its descriptor, and who reads its lines.
    """
    began = time.monotonic()
    with contextlib.ExitStack() as stack, contextlib.ExitStack() as until_started:
        write = stack.enter_context(bounded_log(log))
        readers: dict[int, Lines] = {}
        inherited = []
        if side_channel:
            ours, theirs = os.pipe()
            stack.callback(os.close, ours)
            until_started.callback(os.close, theirs)
            inherited.append(theirs)
            readers[ours] = Lines(write, side_channel[1])
            command = command.with_env({side_channel[0]: str(theirs)})
        with _supervised(command, inherited) as child:
            until_started.close()
            assert child.stdout is not None
            stack.enter_context(child.stdout)
            readers[child.stdout.fileno()] = Lines(write, on_lines)
            stopped = _follow(child, readers, should_stop)
        # One read empties a pipe. More could go on for ever, were a writer still alive.
        _read_ready(readers, list(readers), 0)
        for lines in readers.values():
            lines.finish()
    status = child.returncode if child.returncode >= 0 else 128 - child.returncode
    return Finished(status, time.monotonic() - began, stopped)


def _follow(
    child: subprocess.Popen[bytes], readers: Mapping[int, Lines], should_stop: Callable[[], bool]
) -> bool:
    """Read until the child ends. True if it is to be stopped instead."""
    pipes = list(readers)
    while child.poll() is None:
        # Once all its pipes have ended, the child is about to.
        _read_ready(readers, pipes, _POLL_SECONDS if pipes else 0.002)
        if should_stop():
            return True
    return False


def _read_ready(readers: Mapping[int, Lines], pipes: list[int], seconds: float) -> None:
    """Pipes that have ended are taken out of `pipes`."""
    for pipe in select.select(pipes, [], [], seconds)[0]:
        if block := os.read(pipe, _BLOCK_BYTES):
            readers[pipe].feed(block)
        else:
            pipes.remove(pipe)


@contextlib.contextmanager
def _supervised(command: Command, inherited: list[int]) -> Iterator[subprocess.Popen[bytes]]:
    mark = f"OPCOV_PROCESS_{uuid.uuid4().hex}"
    child = _start(
        command.with_env({mark: "1"}),
        stdin=subprocess.DEVNULL,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        pass_fds=inherited,
    )
    with subprocess.Popen(
        ["/bin/sh", "-c", _REAPER, str(child.pid), mark],
        stdin=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.pathsep.join([os.defpath, *os.get_exec_path()])},
        start_new_session=True,
    ):
        yield child
    child.wait()


def _kill_with_descendants(pid: int) -> None:
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def _start(command: Command, **options: Any) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            command.argv,
            cwd=command.cwd,
            env=command.environment(),
            **{"stdout": subprocess.PIPE, **options},
        )
    except OSError as error:
        raise OpcovError(
            f"Could not start {command.argv[0]}: {error.strerror}.",
            "Run `opcov doctor` to see what is missing.",
        ) from error
