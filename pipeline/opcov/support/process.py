"""The one place that starts processes."""

import contextlib
import os
import select
import shlex
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from opcov.support.errors import OpcovError

UNTRANSLATED = {"LC_ALL": "C", "LANGUAGE": None}
_BLOCK_BYTES = 1 << 20
_POLL_SECONDS = 0.1
# Kills a process group once its input closes, which the kernel does even if opcov is killed.
_REAPER = 'read -r _; kill -s KILL -- "-$0" 2>/dev/null'


@dataclass(frozen=True)
class Command:
    """An argument list. `env` holds changes to opcov's own environment; None unsets."""

    argv: Sequence[str | Path]
    cwd: Path | None = None
    env: Mapping[str, str | None] = field(default_factory=dict)

    def __str__(self) -> str:
        return shlex.join(str(word) for word in self.argv)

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


class Standby:
    """A command that starts now and gets its input later, or an empty one when opcov ends."""

    def __init__(self, command: Command) -> None:
        self._child = _start(command, supervised=False)

    def finish(self, request: bytes) -> Captured:
        with self._child as child:
            output, errors = child.communicate(request)
        return Captured(child.returncode, os.fsdecode(output), errors.decode(errors="replace"))


def capture(command: Command) -> Captured:
    """Run a short command whose output fits in memory."""
    return Standby(command).finish(b"")


def stream(
    command: Command,
    log: Path,
    *,
    on_lines: Callable[[bytes], None] = lambda block: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Finished:
    """Run a command in its own process group, none of which outlives the call.

    Output goes to `log`, and to `on_lines` in blocks of whole lines, so memory stays bounded.
    `should_stop` is asked several times a second.
    """
    began = time.monotonic()
    log.parent.mkdir(parents=True, exist_ok=True)
    stopped = False
    pending = b""
    with log.open("wb", buffering=0) as sink, _process_group(command) as child:
        for block in _output_blocks(child):
            sink.write(block)
            pending += block
            end = len(pending) if len(pending) > _BLOCK_BYTES else pending.rfind(b"\n") + 1
            if end:
                on_lines(pending[:end])
                pending = pending[end:]
            if not stopped and should_stop():
                stopped = True
                _kill_group(child)
    if pending:
        on_lines(pending)
    status = child.returncode if child.returncode >= 0 else 128 - child.returncode
    return Finished(status, time.monotonic() - began, stopped)


def _output_blocks(child: subprocess.Popen[bytes]) -> Iterator[bytes]:
    """Yield output until the child has ended, and an empty block whenever it is quiet."""
    assert child.stdout is not None
    pipe = child.stdout.fileno()
    while True:
        ended = child.poll() is not None
        if ended:
            _kill_group(child)  # Stragglers would hold the pipe open.
        if not select.select([pipe], [], [], _POLL_SECONDS)[0]:
            if ended:
                return
            yield b""
        elif block := os.read(pipe, _BLOCK_BYTES):
            yield block
        else:
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(_POLL_SECONDS)
                return
            yield b""


@contextlib.contextmanager
def _process_group(command: Command) -> Iterator[subprocess.Popen[bytes]]:
    with _start(command, supervised=True) as child:
        reaper = ["/bin/sh", "-c", _REAPER, str(child.pid)]
        with subprocess.Popen(reaper, stdin=subprocess.PIPE, start_new_session=True):
            yield child


def _kill_group(child: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)


def _start(command: Command, *, supervised: bool) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            command.argv,
            cwd=command.cwd,
            env=command.environment(),
            stdin=subprocess.DEVNULL if supervised else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if supervised else subprocess.PIPE,
            start_new_session=supervised,
        )
    except OSError as error:
        raise OpcovError(
            f"Could not start {command.argv[0]}: {error.strerror}.",
            "Run `opcov doctor` to see what is missing.",
        ) from error
