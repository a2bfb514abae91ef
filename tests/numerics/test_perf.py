import csv

import pytest

from opcov.numerics.perf.calls import Grouping, group_calls
from opcov.numerics.perf.msprof import read_launches
from opcov.numerics.perf.timings import pair, summarise
from opcov.support.errors import OpcovError

HEADER = ["Op Name", "Task Start Time(us)", "Task Duration(us)", "Input Shapes"]
HEADER += ["Input Data Types", "Output Shapes", "Output Data Types"]
CHAIN = {"Sin": 300, "Cos": 300, "Mul": 350, "Complex": 365}


def launch(kernel, microseconds, shape="4096,4096", inputs=None, api="aclnnPolar"):
    name = f"{api}_{kernel}AiCore_{kernel}" if api else kernel
    inputs = inputs or f"{shape};{shape}"
    return name, microseconds, f'"{inputs}"', "FLOAT;FLOAT", f'"{shape}"', "COMPLEX64"


def chain(shape="4096,4096"):
    return [launch(name, CHAIN[name], shape) for name in ("Sin", "Cos", "Mul", "Mul", "Complex")]


def write(path, launches, backwards=False, **dialect):
    rows = [
        (name, f"{1791748250697720 + n}.340\t", *rest) for n, (name, *rest) in enumerate(launches)
    ]
    with path.open("w", newline="") as file:
        csv.writer(file, **dialect).writerows([HEADER, *rows[:: -1 if backwards else 1]])
    return path


@pytest.fixture
def timings(tmp_path):
    def of(launches, /, **grouping):
        found = read_launches(write(tmp_path / "op_summary.csv", launches))
        return summarise(group_calls(found, Grouping(**grouping), "file"))

    return of


def test_a_fused_kernel_against_a_chain(opcov, tmp_path):
    (tmp_path / "PROF_1").mkdir()
    fused = [launch("Polar", time) for time in (1500, 937.98, 930)]
    write(tmp_path / "PROF_1" / "op_summary_1.csv", [*fused, launch("Polar", 29.26, "3,5")])
    write(tmp_path / "base.csv", chain() * 3, backwards=True)
    result = opcov(tmp_path, "perf", "PROF_1", "--baseline", "base.csv", "--json")
    (case,) = result.json["cases"]
    assert (round(case["speedup"], 2), case["baseline"]["median_us"]) == (1.78, 1665)
    assert case["measured"]["elements_per_second"] == pytest.approx(4096**2 / 937.98e-6)
    assert case["measured"]["bytes_per_second"] == pytest.approx(16 * 4096**2 / 937.98e-6)
    assert (result.json["passed"], len(result.json["without_baseline"])) == (True, 1)
    assert "FAIL" in opcov(tmp_path, "perf", "base.csv", "--baseline", "PROF_1", expect=1).stdout
    opcov(tmp_path, "perf", "PROF_1", "--baseline", "base.csv", "--gate", "180%", expect=1)


@pytest.mark.parametrize(("baseline", "passed"), [(95, True), (94.99, False)])
def test_the_gate_is_inclusive(timings, baseline, passed):
    cases, _, _ = pair(timings([launch("A", 100)]), timings([launch("A", baseline)]), 95)
    assert [case.passed for case in cases] == [passed]


def test_calls_of_two_kinds_need_the_user(timings):
    launches = chain() * 2 + [launch("BroadcastTo", 5, "8"), *chain("8")] * 2
    with pytest.raises(OpcovError, match="more than one way"):
        timings(launches)
    with pytest.raises(OpcovError, match="do not divide into calls of 5"):
        timings(launches, launches=5)
    found = timings(launches, last_kernels=("complex",))
    assert [(timing.calls, timing.median_us) for timing in found] == [(2, 1665), (2, 1670)]


def test_plain_kernels_are_one_call_only_when_the_user_says_so(timings):
    launches = [launch("Sin", 1, api=None), launch("Mul", 2, api=None)] * 2
    assert [timing.median_us for timing in timings(launches)] == [1, 2]
    assert [timing.median_us for timing in timings(launches, launches=2)] == [3]


def test_cases_pair_by_api_and_shape_not_by_order(timings):
    launches = [launch("A", 1, "8"), launch("A", 2, "8", "1;8"), launch("B", 4, "8", api="aclnnB")]
    cases, unpaired, unused = pair(timings(launches), timings(launches[::-1]), 95)
    assert ([case.speedup for case in cases], unpaired, unused) == ([1, 1, 1], [], [])


def test_other_shapes_are_never_paired(timings):
    assert pair(timings([launch("A", 1, "8")]), timings([launch("A", 9, "9")]), 95)[0] == []


def test_a_doubtful_pairing_is_refused(timings):
    fused = timings([launch("Polar", 1, "8,7", "8,1;1,7"), launch("Polar", 2, "8,7", "1;8,7")])
    with pytest.raises(OpcovError, match="which belong together"):
        pair(fused, timings(chain("8,7")), 95)


def test_a_spreadsheet_copy_reads_like_the_original(tmp_path):
    original = read_launches(write(tmp_path / "a.csv", chain()))
    copy = write(tmp_path / "b.csv", chain(), delimiter=";")
    copy.write_bytes(
        "\ufeff性能数据\r\n\r\n".encode() + copy.read_bytes().replace(b"Op N", b"OP n")
    )
    assert read_launches(copy) == original


def test_op_basic_info(opcov, tmp_path):
    (tmp_path / "a.csv").write_text("Op Name,Op Type,Task Duration(us),Pid,\nk,vector,18.5,NA,\n")
    data = opcov(tmp_path, "perf", "a.csv", "--json").json
    assert (data["passed"], data["without_baseline"][0]["median_us"]) == (None, 18.5)


@pytest.mark.parametrize("duration", ["N/A", "1,665", "0", "-1", "nan", "1e999"])
def test_a_doubtful_duration_is_named(tmp_path, duration):
    with pytest.raises(OpcovError, match="line 3"):
        read_launches(write(tmp_path / "a.csv", [launch("A", 1), launch("A", duration)]))
