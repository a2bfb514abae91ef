"""The runtime as tiling, shape inference and their unit tests see it."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from opcov.projects.ops_math.repository import Repository
from opcov.support.resources import HOSTKIT, SAMPLE
from opcov.targets.host.recipe import COUNTERS, Recipe
from opcov.targets.host.target import HostTarget


@pytest.fixture(scope="module")
def compile_tiling(toolkit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("op_host")
    compiler = HostTarget(folder, SAMPLE, jobs=1).compiler
    recipe = Recipe(Repository(SAMPLE), toolkit)

    def run(*arguments):
        subprocess.run([compiler, *recipe.flags("tiling"), *arguments], cwd=folder, check=True)
        return folder

    run.gcov = compiler.with_name(compiler.name.replace("g++", "gcov"))
    return run


@pytest.fixture(scope="module")
def contract(compile_tiling, toolkit):
    libraries = toolkit / "lib64"
    folder = compile_tiling(
        Path(__file__).with_name("op_host_contract.cpp"),
        *(f"-I{HOSTKIT}", f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lnnopbase", "-lascendcl"),
    )

    def run(part, **variables):
        done = subprocess.run(
            [folder / "a.out", part], env=variables, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return [line for line in done.stdout.splitlines() if line]

    return run


@pytest.mark.parametrize(
    "part",
    [
        *("launch", "unit-test", "inference", "graph", "keys", "declarations", "helpers"),
        *("stand-in", "failures"),
    ],
)
def test_the_contract_holds(contract, part):
    assert contract(part) == []


def test_the_stand_in_announces_every_call_even_one_that_it_refuses(contract):
    lines = contract("stand-in", OPCOV_HOST_ANNOUNCE_STAND_IN="1")
    assert lines == ["[opcov] stand-in tiler"] * 6


def test_a_missing_query_stops_the_tiling_by_name(contract):
    assert contract("unsupported") == ["[opcov] not modelled: AscendC::GetTanhMaxMinTmpSize"]


CHIPS = {
    "ascend910_9362": (
        "40 40 20",
        "196352 524032 176160768 2048 68719476736",
        "f32,s32,f16",
        "5 256",
    ),
    "ascend950": ("64 64 32", "253952 524288 134217728 4096 137438953472", "f32,s32,f16", "3 0"),
    "ascend310p": ("8 8 8", "262144 1048576 16777216 0 24000000000", "", "6 256"),
}


@pytest.mark.parametrize("chip", CHIPS)
def test_tiling_is_told_the_real_chips_figures(contract, chip):
    told = tuple(line.partition(" ")[2] for line in contract("chip", OPCOV_HOST_SOC=chip))
    assert told == CHIPS[chip]


INVALID = [
    f"OP_LOGE_FOR_INVALID_{subject}{form}"
    for subject in ("DTYPE", "FORMAT", "SHAPE", "SHAPEDIM", "SHAPESIZE", "VALUE")
    for form in ("", "_WITH_REASON", "S_WITH_REASON")
] + [
    *(f"OP_LOGE_FOR_INVALID_{rest}" for rest in ("LISTSIZE", "LISTSIZE_WITH_REASON", "STRIDE")),
    *(
        f"OP_LOGE_WITH_INVALID_{rest}"
        for rest in ("ATTR", "ATTR_SIZE", "INPUT_DTYPE", "INPUT_FORMAT")
    ),
    "OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON",
]
# Each statement, with the lines and the branches that gcov counts for it.
PINNED = {
    **{f'OP_LOG{level}(text, "%d", number)': (1, 2) for level in "DIW"},
    'OP_LOGD("literal", "%d", number)': (1, 2),
    'OP_LOGD(context, "%d", number)': (1, 4),
    'OP_LOGD(context->GetNodeName(), "%d", number)': (1, 2),
    'OP_LOGD(text, "%d %s",\nnumber,\nstd::to_string(number).c_str())': (1, 4),
    'OP_LOGE(text, "%d", number)': (1, 2),
    'OP_LOGE(context, "%d", number)': (1, 4),
    'OP_LOGE_WITHOUT_REPORT(text, "%d", number)': (1, 2),
    'OP_CHECK_IF(number < 0,\nOP_LOGE(text, "negative"),\nreturn 1)': (1, 4),
    "OP_CHECK_NULL_WITH_CONTEXT(context, text)": (1, 8),
    'OP_LOGE_WITH_INVALID_INPUT(text, "x")': (1, 2),
    **{f'{macro}(text, "x", text, "y")': (1, 6) for macro in INVALID},
    **{
        f'OP_LOGE_FOR_INVALID_CONFIG{form}(text, "file", "x", text, "y")': (1, 6)
        for form in ("", "_WITH_REASON", "S_WITH_REASON")
    },
    **{f'OP_LOGE_FOR_FILE_{step}(text, text, "y")': (1, 6) for step in ("PATH", "OPEN", "PARSE")},
    'OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(text, "x", text)': (1, 6),
    'OP_LOGE_FOR_INVALID_TENSORNUM(text, "x", number, "y")': (1, 10),
    **{
        f'OP_LOGE_WITH_INVALID_INPUT_{what}(text, number, text, "y")': (1, 12)
        for what in ("SHAPE", "SHAPESIZE")
    },
}


def test_every_macro_is_pinned():
    headers = "".join(path.read_text() for path in HOSTKIT.glob("op_common/pkg_inc/log/*.h"))
    defined = set(re.findall(r"#define (OP_(?:LOG|CHECK)\w+)", headers))
    assert defined == {statement.partition("(")[0] for statement in PINNED}


def test_each_macro_keeps_its_lines_and_branches(compile_tiling, tmp_path):
    source, spans = '#include "log/log.h"\n', {}
    for index, statement in enumerate(PINNED):
        source += f"int Use{index}(gert::TilingContext* context, const char* text, int number) {{\n"
        first = source.count("\n") + 1
        spans[statement] = range(first, first + statement.count("\n") + 1)
        source += f"{statement};\nreturn 0;\n}}\n"
    (tmp_path / "macros.cpp").write_text(source)
    folder = compile_tiling("-O2", *COUNTERS, "-S", tmp_path / "macros.cpp")

    report = subprocess.run(
        [compile_tiling.gcov, "-b", "-j", "-t", folder / "macros.gcno"],
        capture_output=True,
        check=True,
    )
    (lines,) = (
        f["lines"] for f in json.loads(report.stdout)["files"] if f["file"].endswith(".cpp")
    )
    counted = {}
    for statement, span in spans.items():
        own = [line for line in lines if line["line_number"] in span]
        counted[statement] = (len(own), sum(len(line["branches"]) for line in own))
    assert counted == PINNED
