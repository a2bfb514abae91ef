import re
import shutil
from datetime import timedelta
from xml.etree import ElementTree

import numpy as np
import pytest

from opcov.api.description import load_description
from opcov.codegen.program import render_program
from opcov.precision.study import records
from opcov.precision.study.analysis import analyse, running_order
from opcov.precision.study.chapter import render, studies_for
from opcov.precision.study.plan import load_plan
from opcov.records import runs
from opcov.records.profiles import find_profile
from opcov.records.settings import load_settings
from opcov.stages import calls
from opcov.stages.install import trial
from opcov.stages.job import resolve
from opcov.stages.workspace import open_workspace
from opcov.support import resources, storage
from opcov.support.errors import OpcovError

SMALL_STUDY = """
format: 1
kind: scan
roles: {input: self, axis: dim, exclusive: exclusive, reverse: reverse}
routes: {AI Core: fp32, AI CPU: fp64}
scenarios:
  noise:
    title: 随机数
    purpose: 测试
    plot: true
    cases:
      - {shape: [1500], values: {random: [-10, 10]}, risky: true}
      - {shape: [900], values: 0.1, exclusive: true, reverse: true}
      - {shape: [900], values: 0.1, dtype: bfloat16}
      - {shape: [3], values: 1.4e-45}
      - {shape: [99], values: 0.1, dtype: float64, route: AI CPU}
"""


def own_study(folder, text):
    operator = folder / "operators" / "cumsum"
    operator.mkdir(parents=True)
    shutil.copy(resources.OPERATORS / "cumsum" / "profile.yaml", operator)
    (operator / "study.yaml").write_text(text, encoding="utf-8")
    settings = load_settings(folder, {"repo": "sample"})
    return settings, find_profile(settings, "cumsum")


def chapter(run, artifacts):
    studies = studies_for(run, artifacts)
    return render(studies) if studies else None


def causes(sample):
    return {cause.kind: cause.figures for cause in sample.errors.causes}


@pytest.fixture(scope="module")
def rerun_with(tmp_path_factory):
    """Compile the small study once; analyse a run of it under the host's switches."""
    folder = tmp_path_factory.mktemp("small")
    settings, profile = own_study(folder, SMALL_STUDY)
    description = load_description(profile)
    plan, probes = load_plan(profile, description, profile.soc)
    program = render_program(profile, description, [p.case for p in running_order(probes)])
    with open_workspace(resolve(settings, profile)) as ws:
        trial(ws, program.encode(), folder, stock=True)

        def run(tamper=lambda dump: None, **switches):
            dump = tmp_path_factory.mktemp("dump")
            outcome = calls.aside(
                ws, calls.program_call(ws), folder, {"OPCOV_DUMP": str(dump), **switches}
            )
            tamper(dump)
            return analyse(plan, probes, {}, outcome, dump)

        yield run


@pytest.mark.parametrize(
    ("variant", "model"),
    [
        ("sequential", "sequential in fp32"),
        ("sklansky", "sklansky in fp32"),
        ("blocked", "sequential blocks of 256 in fp32"),
        ("wide", "sequential in fp64"),
        ("cube", "cube in fp32"),
    ],
)
def test_the_hosts_variants_are_told_apart(rerun_with, variant, model):
    fit = rerun_with(OPCOV_HOST_SUM=variant)[1][0]
    assert (fit.verdict, fit.nearest[0][0].name) == ("matches bit for bit", model)


def test_a_corrupted_output_fits_no_model(rerun_with):
    def corrupt(dump):
        values = np.fromfile(dump / "5.output.bin", np.float32)
        values[700] += 50
        values.tofile(dump / "5.output.bin")
        (dump / "4.output.bin").unlink()

    samples, fits = rerun_with(corrupt)
    assert [s.state for s in samples] == ["deviates", "sound", "sound", "sound", "missing"]
    assert (fits[0].verdict, fits[0].nearest[0][1]) == ("none fits", 1)


def test_zeros_are_a_defect_and_not_rounding(rerun_with):
    samples, fits = rerun_with(OPCOV_HOST_FAULT="zeros@aicore")
    assert [(s.state, s.errors) for s in samples[:4]] == [("zeros", None)] * 4
    assert (samples[4].state, [fit.route for fit in fits]) == ("sound", ["AI CPU"])


def test_a_narrow_accumulator_is_recognised(rerun_with):
    samples, fits = rerun_with(OPCOV_HOST_FAULT="narrow-accumulator", OPCOV_HOST_SUM="sequential")
    assert samples[2].state == "deviates"
    assert fits[1].nearest[0][0].name == "sequential in bf16"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("route: AI CPU", "route: AICPU", "Did you mean `ai cpu`"),
        ("shape: [99]", "shape: [9, 11]", "along its last axis"),
        ("shape: [99]", "shape: [99999]", "1 to 65536 elements"),
        ("input: self", "input: dim", "roles.input"),
    ],
)
def test_a_faulty_study_file_is_explained(tmp_path, old, new, message):
    _, profile = own_study(tmp_path, SMALL_STUDY.replace(old, new))
    with pytest.raises(OpcovError, match=message):
        load_plan(profile, load_description(profile), profile.soc)


@pytest.fixture(scope="module")
def studied(opcov, tmp_path_factory):
    """The bundled study, made after a scored run."""
    folder = tmp_path_factory.mktemp("study")
    artifacts = folder / "artifacts"

    def counters():
        return {path: path.read_bytes() for path in artifacts.rglob("*.gcda")}

    opcov(folder, "measure", "--repo", "sample")
    before = counters()
    data = opcov(folder, "precision", "--repo", "sample", "--json").json
    assert before and counters() == before
    (run,) = (runs.load_run(artifacts, path.name) for path in artifacts.glob("runs/*"))
    (study,) = records.load_studies(artifacts)
    assert data["passed"] and data["id"] == study.id
    return run, study, artifacts


def test_the_cube_route_gives_the_errors_measured_on_the_npu(studied):
    found = {
        (float(f"{s.errors.max_abs:.6g}"), s.errors.worst.index)
        for s in studied[1].samples
        if s.route == "Cube"
    }
    assert found >= {(3.28049e-5, 510), (6.25551e-5, 1019), (259, 259), (4, 13)}
    assert found >= {(0.015625, 383), (0.118652, 320)}


def test_causes_follow_from_the_outputs(studied):
    by_input = {(s.route, s.dtype, s.input): s for s in studied[1].samples}
    assert causes(by_input["AI Core", "fp32", "[1]×10000"]) == {"exact": {}}
    assert ("AI Core", "fp32", "[1e8]+[1]×511") in by_input
    mixed = by_input["AI Core", "fp32", "[1e8, 1e-6]×5000"]
    assert causes(mixed)["absorbed"]["count"] == 5000
    assert mixed.errors.elements[-1].exact == "500000000000.005"
    assert "absorbed" not in causes(by_input["AI Core", "fp16", "[0.1]×10000"])
    assert causes(by_input["AI Core", "fp32", "[1e8, 1, -1e8, 0]×128"])["cancelled"]["at"] == 2
    assert causes(by_input["AI CPU", "int8", "[100, 27, 1, 100]"])["wrapped"]["count"] == 2
    assert "overflowed" in causes(by_input["AI Core", "fp16", "[30000, 30000, 30000]"])
    assert "flushed" in causes(by_input["Cube", "fp32", "[1.4e-45]×512"])
    assert by_input["AI Core", "fp32", "[0.1]×10000"].errors.growth == pytest.approx(1, abs=0.1)
    assert by_input["AI CPU", "fp64", "[0.1]×10000"].errors.growth == pytest.approx(2, abs=0.1)


def test_the_chapter_is_labelled_and_reproducible(studied):
    run, _, artifacts = studied
    made = chapter(run, artifacts)
    text, pictures = made.text, made.pictures
    assert "CPU 模型，不是 NPU 实测" in text
    assert text.count("NPU 实测") == 1
    assert set(re.findall(r"\((assets/.*)\)", text)) == set(pictures) != set()
    for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        assert len({len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}) == 1, table
    assert chapter(run, artifacts) == made
    for picture in pictures.values():
        words = [node.text for node in ElementTree.fromstring(picture).iterfind(".//{*}text")]
        assert "累加的项数" in words


def test_an_error_stands_beside_the_bound_of_the_same_element(studied):
    text = chapter(studied[0], studied[2]).text
    assert "| 5462 | 546.300049 | 546.300008 | 4.07e-5 | 0.178 | 1 | 0 |" in text
    assert "÷" not in text
    assert "| [100, 127, -128, -28] | [100, 127, 128, 228] | 回绕 |" in text


@pytest.mark.parametrize(
    "change", [{"target": "npu"}, {"operator": "add"}, {"fault": "zeros"}, {"build": "edited"}]
)
def test_a_study_of_something_else_is_not_used(studied, change):
    run, _, artifacts = studied
    assert chapter(run.model_copy(update=change), artifacts) is None


def test_the_stock_study_gives_the_numbers_where_the_package_gives_zeros(studied, tmp_path):
    run, study, _ = studied
    zeros = tuple(s.model_copy(update={"state": "zeros", "errors": None}) for s in study.samples)
    later = study.created + timedelta(hours=1)
    for changes in (
        {"id": "a", "stock": True, "build": run.toolkit},
        {"id": "b", "samples": zeros, "created": later},
    ):
        copy = study.model_copy(update={"target": "npu", **changes})
        storage.save_record(records.folder_of(tmp_path, copy.id) / records.RECORD_FILE, copy)
    text = chapter(run.model_copy(update={"target": "npu"}), tmp_path).text
    assert "被测对象是**工具包自带的算子**" in text
    assert "本次构建的算子包在 AI Core 路径上输出全零" in text


def test_the_chapter_blames_a_narrow_accumulator(studied, rerun_with):
    samples, fits = rerun_with(OPCOV_HOST_FAULT="narrow-accumulator", OPCOV_HOST_SUM="sequential")
    scenarios = {"noise": records.Scenario(title="随机数", purpose="测试")}
    changes = {"samples": samples, "fits": fits, "scenarios": scenarios}
    text = render([studied[1].model_copy(update=changes)]).text
    assert "bf16 输出与直接用 bf16 累加的模型逐位一致" in text
    assert "自位置 275 起停在 32" in text


def test_add_shows_absorption_and_cancellation(opcov, tmp_path):
    result = opcov(tmp_path, "precision", "--repo", "sample", "--op", "add", "--stock")
    assert "stock operator" in result.stdout
    (study,) = records.load_studies(tmp_path / "artifacts")
    first = {sample.scenario: sample for sample in reversed(study.samples)}
    assert causes(first["absorption"])["absorbed"]["spacing"] == 1024
    assert causes(first["cancellation"])["cancelled"]["relative"] == pytest.approx(0.192, abs=1e-3)
    assert study.fits[0].nearest[0][0].name == "separate in fp32"


BLEND_STUDY = """
format: 1
kind: elementwise
roles: {first: first, second: second}
routes: {AI Core: fp32}
scenarios:
  sums:
    title: 随机数
    purpose: 测试
    cases:
      - {shape: [64], first.values: {random: [1, 2]}, second.values: 0.1, weight: 0}
      - {shape: [65], first.values: 1, second.values: 1, weight: 0, not_on: ascend910b}
"""


def test_a_study_runs_the_real_kernel_and_says_so(opcov, tmp_path):
    """Blend has no model. Its kernel is made to add, which is a formula that opcov knows."""
    root = shutil.copytree(resources.SAMPLE, tmp_path / "ops")
    kernel = root / "math/blend/op_kernel/blend.cpp"
    kernel.write_text(kernel.read_text().replace("Add(out, out, first,", "Add(out, second, first,"))
    storage.write_atomically(root / "operators/blend/study.yaml", BLEND_STUDY)
    shutil.rmtree(root / "math/blend/tests")
    done = opcov(root, "precision", "--op", "blend")
    assert "Launches that ran the real kernel: 1 of Blend." in done.stdout
    (study,) = records.load_studies(root / "artifacts")
    assert [sample.state for sample in study.samples] == ["sound"]
    assert study.fits[0].nearest[0][1] == 0
    assert "1 次启动（Blend）运行的是算子自己的核函数" in render([study]).text


def test_without_a_study_or_a_model_there_is_nothing_to_judge(opcov, tmp_path):
    result = opcov(tmp_path, "precision", "--repo", "sample", "--op", "min_max", expect=2)
    assert "nothing to judge" in result.stderr
