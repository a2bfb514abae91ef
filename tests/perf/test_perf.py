import csv

import pytest

from opcov.perf import results
from opcov.perf.calls import Grouping, group_calls
from opcov.perf.msprof import read_launches
from opcov.perf.results import judge, read_trace
from opcov.perf.timings import pair, summarise
from opcov.support.errors import OpcovError
from opcov.support.events import Collected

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
    result = opcov(tmp_path, "perf", "PROF_1", "--baseline", "base.csv", "--json", expect=2)
    (case,) = result.json["cases"]
    assert (round(case["speedup"], 2), case["baseline"]["median_us"]) == (1.78, 1665)
    assert case["measured"]["elements_per_second"] == pytest.approx(4096**2 / 937.98e-6)
    assert case["measured"]["bytes_per_second"] == pytest.approx(16 * 4096**2 / 937.98e-6)
    assert (result.json["passed"], len(result.json["without_baseline"])) == (None, 1)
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


def unshaped(name, microseconds, inputs):
    """As in a profile that records no outputs."""
    return f"aclnnPolar_{name}AiCore_{name}", microseconds, f'"{inputs}"', "", "", ""


def broadcast_chain(size, angle, microseconds):
    steps = [("Sin", angle), ("Mul", f"{angle};{size}"), ("Complex", "4,5;4,5")]
    return [unshaped(name, microseconds / 3, inputs) for name, inputs in steps]


def test_broadcast_cases_pair_by_all_their_operands(timings):
    sizes = {"4,1": 3, "4,5": 30, "1": 300}
    fused = timings([unshaped("Polar", 3, f"{size};4,5") for size in sizes])
    chains = [
        step for size in reversed(sizes) for step in broadcast_chain(size, "4,5", sizes[size])
    ]
    assert [case.speedup for case in pair(fused, timings(chains), 95)[0]] == [1, 10, 100]


def test_a_chain_does_not_say_which_operand_came_first(timings):
    fused = timings([unshaped("Polar", 1, "4,1;4,5"), unshaped("Polar", 1, "4,5;4,1")])
    chains = broadcast_chain("4,1", "4,5", 3) + broadcast_chain("4,5", "4,1", 3)
    with pytest.raises(OpcovError, match="which belong together"):
        pair(fused, timings(chains), 95)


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
        verdict(tmp_path, [launch("A", 1), launch("A", duration)], None)


def verdict(folder, ours, theirs, events=None, **grouping):
    measured = read_trace(write(folder / "a.csv", ours), "", Grouping())
    baseline = theirs and read_trace(write(folder / "b.csv", theirs), "", Grouping(**grouping))
    return judge(measured, baseline, 95, (), events or Collected())


def of_api(name, microseconds, shape="64"):
    return launch(name, microseconds, shape, api=f"aclnn{name}")


STEPS = [of_api("Sin", 4), of_api("Cos", 5), of_api("Mul", 6)]


@pytest.mark.parametrize("baseline", [STEPS, STEPS * 3, [step for step in STEPS for _ in range(3)]])
def test_a_fused_kernel_against_several_apis(tmp_path, baseline):
    result = verdict(tmp_path, [of_api("Fused", 10)] * 3, baseline)
    (case,) = result.cases
    assert (case.speedup, result.passed) == (1.5, True)
    assert case.baseline.name == "aclnnSin+aclnnCos+aclnnMul"


def test_the_user_can_chain_apis_of_which_one_has_our_name(tmp_path):
    assert verdict(tmp_path, [of_api("Mul", 10)], STEPS * 2, launches=3).cases[0].speedup == 1.5


def test_a_helper_kernel_does_not_pass_a_slow_one(opcov, tmp_path):
    helper = of_api("Cast", 1)
    write(tmp_path / "a.csv", [helper, of_api("Mine", 160)])
    write(tmp_path / "b.csv", [helper, of_api("Stock", 10)])
    data = opcov(tmp_path, "perf", "a.csv", "--baseline", "b.csv", "--json", expect=1).json
    assert ([case["speedup"] for case in data["cases"]], data["passed"]) == ([1, 1 / 16], False)
    for ours, theirs in (
        (of_api("Mine", 160), []),
        (of_api("Mine", 160, "8"), [of_api("Mine", 10)]),
        (of_api("Mine", "N/A"), [of_api("Stock", 10)]),
    ):
        result = verdict(tmp_path, [helper, ours], [helper, *theirs])
        assert result.passed is None and "Most of the time" in result.doubts[0]


def test_a_bad_row_of_another_kernel_is_left_out_with_a_warning(tmp_path):
    events = Collected()
    ours = [of_api("Mine", 10), of_api("Other", "N/A"), of_api("Third", 1, "x,y"), ("Cut", 3)]
    assert verdict(tmp_path, ours, [of_api("Mine", 20)], events).passed
    assert "3 unreadable" in events.warnings[0]
    with pytest.raises(OpcovError, match="line 6"):
        verdict(tmp_path, [*ours, of_api("Mine", "N/A")], [of_api("Mine", 20)])


def test_different_clock_speeds_give_no_verdict(opcov, tmp_path):
    for name, clock in (("a.csv", '"1,800"'), ("b.csv", 800)):
        (tmp_path / name).write_text(f"Op Name,Task Duration(us),Current Freq\nk,18.5,{clock}\n")
    result = opcov(tmp_path, "perf", "a.csv", "--baseline", "b.csv", "--json", expect=2)
    assert result.json["passed"] is None
    assert "1800 MHz, its baseline at 800 MHz" in result.stderr
    assert "PASS" not in result.text


def test_one_operators_result_does_not_replace_anothers(opcov, tmp_path):
    for name, time in (("A", 1), ("B", 2), ("A", 3)):
        opcov(tmp_path, "perf", write(tmp_path / "a.csv", [of_api(name, time)]))
    kept = (result.without_baseline[0] for result in results.load_results(tmp_path / "artifacts"))
    assert {(t.name, t.median_us) for t in kept} == {("aclnnA", 3), ("aclnnB", 2)}
