"""Findings find their cases, and the time of a compile is not the test's."""

import pytest

from opcov.records.findings import FINDING_MARK, Finding
from opcov.supervision import rescue
from opcov.supervision.launches import LaunchLog
from opcov.supervision.output import OutputReader
from opcov.support.errors import OpcovError

FOUND = Finding(kind="bounds", kernel="Op", message="it says [PASS]", file="op.h", line=3)


@pytest.mark.parametrize(
    ("lines", "blamed", "cases"),
    [
        (["[PASS] a", "!", "[PASS] b", "[PASS] c"], "b", 3),
        (["[RUN] a", "!", "[RUN] b", "[PASS]"], "a", 2),
        (["!", "[RUN] a", "[PASS]"], "a", 1),
        (["[PASS] a", "!", "!"], "program", 2),
        (["!", "2 passed, 0 failed"], "program", 1),
        (["[PASS] the output went elsewhere"], "the test", 2),
    ],
)
def test_a_finding_belongs_to_one_case(tmp_path, lines, blamed, cases):
    (tmp_path / "log").write_text(f"finding\t{FOUND.id}\t{FOUND.model_dump_json()}\n")
    reader = OutputReader(LaunchLog(tmp_path / "log"))
    for line in ["[opcov] started program", *lines]:
        reader.feed(f"{line}\n".replace("!", f"{FINDING_MARK}{FOUND.id}: {FOUND}").encode())
    reader.finish()
    found = {case.name: case.findings for case in reader.results if case.findings}
    assert (found, len(reader.results)) == ({blamed: (FOUND,)}, cases)


def test_a_pause_does_not_count_against_the_timeout(tmp_path, monkeypatch):
    log, notes, clock = tmp_path / "events", [], [0]
    monkeypatch.setattr(rescue.time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(rescue.os, "kill", lambda *_: None)
    watchdog = rescue.Watchdog(log, 10, 0, notes.append)

    def after(seconds, event=""):
        with log.open("a") as events:
            events.write(event)
        clock[0] += seconds
        watchdog.should_stop()
        return watchdog.timed_out

    assert not any([after(0, "start 1\n"), after(4), after(100, "pause\nnote Compiling\n")])
    assert (after(5, "resume\n"), after(2), notes) == (False, True, ["Compiling"])


def test_a_launcher_that_dies_is_an_error_and_no_excuse(tmp_path):
    (tmp_path / "log").write_text("nothing\tOp\topcov's kernel launcher ended early\n")
    with pytest.raises(OpcovError, match="some kernels did not run"):
        LaunchLog(tmp_path / "log").check_launcher(tmp_path / "run.log")
