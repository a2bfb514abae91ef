"""An operator's golden, in a process of its own. worker.py is the other end."""

import contextlib
import json
import os
import select
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from opcov.goldens import worker
from opcov.support.errors import OpcovError
from opcov.support.process import Command, converse
from opcov.targets.host.kernels.launcher import paused

_LONGEST_SECONDS = 600
_UNNOTICED_SECONDS = 0.2
_PACKAGES = {"ttk": "ops-test-kit", "cv2": "opencv-python", "PIL": "pillow"}


class NoReferenceError(Exception):
    """Says why the golden gave no answer."""


class Golden:
    def __init__(self, names: Sequence[str], files: Sequence[Path]) -> None:
        self._words = json.dumps([list(names), list(map(str, files)), worker.DUMP])
        self._process: subprocess.Popen[bytes] | None = None
        # Some goldens write files where they are started. This is in the build's folder.
        self._folder = Path("golden").absolute()
        self._folder.mkdir(exist_ok=True)
        sources = b"".join(file.read_bytes() for file in files)
        self.makes_inputs = b"__input__" in sources or b"customize_inputs" in sources

    def ask(self, request: str, facts: dict[str, Any]) -> dict[str, Any]:
        if self._process is None:
            self._start()
        assert self._process and self._process.stdin
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps({"request": request, **facts}).encode() + b"\n")
            self._process.stdin.flush()
        answer = self._answer()
        if missing := answer.get("missing"):
            raise NoReferenceError(
                f"the golden needs {missing}. Install {_PACKAGES.get(missing, missing)} for "
                f"{answer['python']}, or name another interpreter with --golden-python"
            )
        if "error" in answer:
            raise NoReferenceError(f"the golden failed with {' '.join(answer['error'].split())}")
        return answer

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
        self._process = None

    def _start(self) -> None:
        named = os.environ.get("OPCOV_GOLDEN_PYTHON")
        changes = {
            "PYTHONPATH": os.environ.get("OPCOV_USERS_PYTHONPATH") or None,
            "PYTHONDONTWRITEBYTECODE": "1",
            "LD_PRELOAD": None,
            # Or torch would load torch_npu, which would find our runtime in place of CANN's.
            "TORCH_DEVICE_BACKEND_AUTOLOAD": "0",
        }
        for python in [named] if named else filter(None, [shutil.which("python3"), sys.executable]):
            command = Command([python, worker.__file__, self._words], self._folder, changes)
            with contextlib.suppress(NoReferenceError, OpcovError):
                self._process = converse(command, self._log, [worker.DUMP])
                self._answer()
                return
        raise NoReferenceError(
            f"{python} cannot import NumPy, which every golden needs. Install numpy for it, "
            "or name another interpreter with --golden-python"
        )

    @property
    def _log(self) -> Path:
        beside = os.environ.get("OPCOV_LAUNCH_LOG") or self._folder / "log"
        return Path(beside).with_name("golden.log")

    def _answer(self) -> dict[str, Any]:
        process = self._process
        assert process and process.stdout
        ready = select.select([process.stdout], [], [], _UNNOTICED_SECONDS)[0]
        if not ready:
            with paused():
                ready = select.select([process.stdout], [], [], _LONGEST_SECONDS)[0]
        if ready and (line := process.stdout.readline()):
            return dict(json.loads(line))
        self.close()
        what = "ended its interpreter" if ready else f"did not finish in {_LONGEST_SECONDS} s"
        raise NoReferenceError(f"the golden {what}")
