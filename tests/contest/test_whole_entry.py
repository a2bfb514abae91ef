"""From a run of the sample's Add on `host` to an entry, with every experiment made on the way."""

import re
import zipfile
from dataclasses import replace

import pytest
from contest_report import report_text

from opcov.contest import report
from opcov.contest.choosing import choose_run
from opcov.contest.evidence import gather
from opcov.contest.packaging import package
from opcov.contest.pictures import local_links, parser
from opcov.records.profiles import find_profile
from opcov.records.settings import load_settings
from opcov.search import campaign
from opcov.support.events import Collected

CASES = """
cases:
  - {name: tenths, shape: [4], self.values: 0.1, other.values: 0.2, note: 小数}
  - {name: scalar, api: aclnnAddV3, shape: [4]}
  - {name: refused, shape: [4], dtype: uint32, status: 161002}
"""


@pytest.fixture(scope="module")
def entry(opcov, tmp_path_factory):
    folder = tmp_path_factory.mktemp("entry")
    (folder / "cases.yaml").write_text(CASES, encoding="utf-8")
    (folder / "opcov.yaml").write_text("{repo: sample, op: add, cases: cases.yaml}")
    (folder / "report/add/assets").mkdir(parents=True)
    (folder / "report/add/assets/fig1.png").write_bytes(b"picture")
    (folder / "report/add/4-precision.md").write_text(r"![](./assets/fig1.png) ![](D:\w\b.png)")
    opcov(folder, "measure")
    settings = load_settings(folder, {})
    profile = find_profile(settings, "add")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(campaign, "BUDGET", replace(campaign.BUDGET, candidates=2000))
        chosen = choose_run(settings, profile, frozenset(), Collected())
        return package(chosen, profile, settings, Collected()), profile, settings


def test_package_makes_what_the_report_lacks_once(entry):
    made, profile, settings = entry
    text = (made.pull_request / "report/Add.md").read_text(encoding="utf-8")
    assert all(words in text for words in ("大数吞没小数", "缺少用例（", "个故障中检出"))
    assert text.index("## 摘要") < text.index("## 一、") and len(text.encode()) <= 40_000
    assert (made.pull_request / "code/Add/precision_add.cpp").is_file()
    events = Collected()
    assert (gather(made.run, profile, settings, events), events.notes) == ([], [])


def test_the_report_is_in_chinese_and_says_whose_the_cases_are(entry):
    text = report_text(entry[0].run, entry[2].folder).split("------")[2]
    inline = (child for token in parser().parse(text) for child in token.children or ())
    prose = "\n".join(token.content for token in inline if token.type == "text")
    assert not re.findall(r"(?:[a-z]+ ){3}[a-z]+", prose)
    assert "参赛队提供：3 个（用例 1–3）" in text
    assert "| 2/2 | 1/1 |" in text and "uint32（" not in text
    assert not any("wrote none" in remark for remark in entry[0].remarks)


def test_lists_get_shorter_until_the_report_fits_and_every_line_keeps_its_cause(entry, monkeypatch):
    def listed_lines(text):
        spans = "、".join(re.findall(r"\.cpp 第 (\S+) 行", text)).split("、")
        return sum(int(span.split("–")[-1]) - int(span.split("–")[0]) + 1 for span in spans)

    run, folder = entry[0].run, entry[2].folder
    whole = report_text(run, folder)
    assert "| 1 | tenths | `aclnnAdd(self=float32[4], " in whole and "| 小数 | 通过 |" in whole
    monkeypatch.setattr(report, "MAX_BYTES", 1000)
    short = report_text(run, folder)
    assert len(short) < len(whole)
    assert listed_lines(short) == listed_lines(whole) == run.total.lines.total - run.total.lines.hit


def test_pictures_go_into_the_pull_request_and_dead_links_are_named(entry):
    made = entry[0]
    folder = made.pull_request / "report"
    links = local_links((folder / "Add.md").read_text(encoding="utf-8"))
    assert [link for link in links if not (folder / link).is_file()] == [r"D:\w\b.png"]
    assert (folder / "assets/Add/fig1.png").read_bytes() == b"picture"
    assert any(r"D:\w\b.png" in remark for remark in made.remarks)
    archived = zipfile.ZipFile(made.archive).read("team/report.md").decode()
    assert local_links(archived) == [r"D:\w\b.png"]


def test_a_devices_chapter_has_the_runs_errors_and_none_of_the_models(entry):
    made, profile, settings = entry
    on_npu = made.run.model_copy(update={"target": "npu", "build": "another"})
    chapter = report_text(on_npu, settings.folder).partition("## 四、")[2].partition("## 五、")[0]
    assert "CPU 模型" not in chapter and "opcov precision --op add" in chapter
    assert r"| 1 | float32 | \[0.1\]×4，\[0.2\]×4 | 小数 | 7.45e-9 |" in chapter
    events = Collected()
    gather(on_npu, profile, settings, events)
    assert not any("study" in note for note in events.notes)


def test_unverified_cases_are_neither_passed_nor_failed(entry):
    run = entry[0].run
    outcome = run.outcome.model_copy(update={"unverified": 2})
    text = report_text(run.model_copy(update={"outcome": outcome}), entry[2].folder)
    assert "没有失败，但未全部校验" in text and "2 个未校验" in text
