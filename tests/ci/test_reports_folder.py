import re
from html import unescape
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from opcov.ci.affected import Scope
from opcov.ci.junit import junit_xml
from opcov.ci.reports import check_folder, tiles, write_folder
from opcov.ci.summary import summarise
from opcov.history import sweeps
from opcov.history.results import Result
from opcov.records.runs import RESULTS, CaseResult, Results, Stop, TestOutcome
from opcov.records.settings import load_settings
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.events import Collected
from opcov.support.text import visible

HOSTILE = "<script>alert(1)</script> | `x` \x1b[31m ]]> 测试"


def verdicts(results):
    document = ElementTree.fromstring(junit_xml(results, {}))
    cases = [(case.get("name"), *(c.tag for c in case)) for case in document.iter("testcase")]
    for tag, attribute in {"failure": "failures", "error": "errors", "skipped": "skipped"}.items():
        assert int(document.get(attribute)) == sum(tag in case[1:] for case in cases)
    return cases


def with_cases(run, *cases):
    listed = [CaseResult(number=None, detail=HOSTILE, **case) for case in cases]
    storage.save_record(run.folder / RESULTS, Results(cases=listed))
    return [Result("tiny", "math/tiny", run=run)]


def test_each_verdict_in_junit(copy_run):
    names = ["PASS", "FAIL", "SKIP", "UNVERIFIED", "XFAIL", "PLAN", "PASS"]
    crash = {"name": "crash", "verdict": "FAIL", "stopped": True}
    results = with_cases(copy_run(), *({"name": name, "verdict": name} for name in names), crash)
    assert verdicts(results) == [
        ("PASS",),
        ("FAIL", "failure"),
        *((name, "skipped") for name in names[2:6]),
        ("PASS (2)",),
        ("crash", "error"),
    ]


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [
        (TestOutcome(), ()),
        (TestOutcome(exit_status=3), ("failure",)),
        (TestOutcome(unverified=1), ("skipped",)),
        (TestOutcome(stop=Stop(reason="timeout", description="It hung.")), ("error",)),
    ],
)
def test_a_program_without_cases_is_one_case(copy_run, outcome, expected):
    assert verdicts(with_cases(copy_run(outcome=outcome))) == [("mine.cpp", *expected)]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(name=st.text(min_size=1) | st.just(HOSTILE + "\0\uffff\r\n"))
def test_any_name_stays_text_in_junit(real_run, tmp_path, name):
    run = real_run.model_copy(update={"folder": tmp_path})
    assert verdicts(with_cases(run, {"name": name, "verdict": "FAIL"})) == [
        (visible(name), "failure")
    ]


@pytest.fixture
def sweep(tmp_path, copy_run):
    chosen = load_settings(tmp_path, {"op": "all", "reports": "out"})

    def run(**hits):
        results = [
            Result(name, f"math/{name}", run=copy_run(*hit))
            if hit
            else Result(name, f"math/{name}", problem=f"{HOSTILE}\nsecond line")
            for name, hit in hits.items()
        ]
        check_folder(chosen.reports)
        summary = summarise(results, Scope([]), chosen, None, Collected())
        write_folder(chosen.reports, summary, Collected())
        return summary

    return run


def test_what_did_not_build_is_neither_zero_nor_a_drop(sweep, tmp_path, opcov):
    sweep(a=(10, 100), b=(290, 300), c=(5, 100))
    (suite,) = sweep(a=(30, 100), b=None, c=(5, 100)).suites
    assert (str(suite.sweep.total.lines), suite.sweep.extent) == (
        "35/200  17.50%",
        "2 of 3 operators",
    )
    assert suite.sweep.changes_since(suite.before) == ["+20"] * 3
    areas = [round(tile.width * tile.height / 100) for tile in tiles(suite.before)]
    assert areas == [60, 20, 20]

    out = tmp_path / "out"
    page = (out / "index.html").read_text()
    assert "not measured</td>" in page
    assert visible(HOSTILE) in unescape(page)
    links = set(re.findall(r'(?:href|src)="([^"]+)"', page))
    assert links == {f"operators/{path.name}" for path in out.glob("operators/*")}
    assert len(links) == 2
    summary = MarkdownIt("js-default").render((out / "summary.md").read_text())
    assert summary.count("<tr>") == 6
    assert visible(HOSTILE) in unescape(summary)
    assert "<script>alert" not in page + summary
    assert ElementTree.parse(out / "junit.xml").getroot().get("errors") == "1"

    assert len(sweeps.stored_sweeps(tmp_path / "artifacts", Collected())) == 2
    history = opcov(tmp_path, "history", "--json").json
    (latest,) = history["sweeps"]  # Both are of one commit.
    assert (latest["total"]["lines"], latest["measured"]) == ({"hit": 35, "total": 200}, 2)
    assert history["runs"] == []


def test_edited_reports_are_never_replaced(sweep, tmp_path):
    sweep(a=(1, 2))
    (tmp_path / "out/operators/math-a-system.html").write_text("mine")
    storage.remove_tree(tmp_path / "artifacts")
    sweep(a=(1, 2))
    assert "mine" in [path.read_text() for path in tmp_path.glob("out/operators/*")]
    (tmp_path / "out/summary.md").write_text("mine")
    with pytest.raises(OpcovError, match="was edited"):
        sweep(a=(1, 2))


def test_the_history_page_goes_where_it_is_asked_and_keeps_edits(copy_run, tmp_path, opcov):
    copy_run()
    opcov(tmp_path, "history", "--output", "page.htm")
    assert "Coverage history" in (tmp_path / "page.htm").read_text()
    for page in ("page.htm", "artifacts/history.html"):
        (tmp_path / page).write_text("mine")
    assert "was edited" in opcov(tmp_path, "history", "--output", "page.htm", expect=2).stderr
    opcov(tmp_path, "history")
    (kept,) = tmp_path.glob("artifacts/history.html.edited-*")
    assert kept.read_text() == (tmp_path / "page.htm").read_text() == "mine"
