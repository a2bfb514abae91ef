"""The launcher's end of the socket to a test program."""

import socket
import sys
from types import SimpleNamespace

from opcov.targets.host.kernels.launcher import Launcher


def test_a_program_killed_during_a_request_ends_the_launcher_quietly(monkeypatch):
    program, ours = socket.socketpair()
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(fileno=ours.detach))
    program.sendall(b'{"request": "check", "launch": null, "detail": null}\n')
    answered = []

    class Slow(Launcher):
        def answer(self, request, record, detail):
            program.close()
            answered.append(request)
            return ""

    Slow().serve()
    assert answered == ["check"]
