"""Kernel coverage of a source whose comments say what must come out."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.coverage.kernel_scoring import score_kernels
from opcov.coverage.kernel_syntax import CUBE_CORES, OTHER_CHIP, KernelSource
from opcov.records.findings import Launches
from opcov.records.kernels import KEPT, KernelObjects, MeasuredKernel
from opcov.records.runs import TestOutcome
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.targets.host.target import host_compiler

TEXT = Path(__file__).with_name("kernel.cpp").read_text()
FOLDER = "math/x/op_kernel"
ENTRY = f"{FOLDER}/x.cpp"
MACROS = {"__CCE_AICORE__": 220}
FILES = {
    "x.cpp": TEXT,
    "kernel_parts.h": '#if !IS_FLOAT\n#include "../op_kernel/ints.h"\n#endif\n',
    "ints.h": "template <typename T>\nT Next(T n) {\n  return n + 1;\n}\n",
    "other_chip.h": "void Old() { Old(); }\n",
}
MARKS = {
    number: found[1].split()
    for number, line in enumerate(TEXT.splitlines(), 1)
    if (found := re.search(r"\S +// (.*)", line))
}


@pytest.fixture(scope="module")
def variants(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")
    (folder / "sources" / FOLDER).mkdir(parents=True)
    (folder / "kernels").mkdir()
    for name, text in FILES.items():
        (folder / "sources" / FOLDER / name).write_text(text)
    for name, dtype in (("f", "float"), ("i", "int")):
        flags = [f"-DDTYPE_X={dtype}", f"-DIS_FLOAT={int(name == 'f')}", "-D__CCE_AICORE__=220"]
        compile_it = [host_compiler(), "-std=c++17", "--coverage", "-fno-exceptions", *flags]
        for command in (
            [*compile_it, "-c", folder / "sources" / ENTRY, "-o", f"{name}.o"],
            [*compile_it, f"{name}.o", "-o", name],
            [f"./{name}"],
        ):
            subprocess.run(command, cwd=folder / "kernels", check=True)
    return folder


@pytest.fixture
def score(variants, tmp_path):
    def score(names, outcome=None, beyond=""):
        folder = shutil.copytree(variants, tmp_path / "run", dirs_exist_ok=True)
        files = [*folder.glob("sources/**/*.*"), *folder.glob("kernels/*.gc*")]
        kept = KernelObjects(
            kernels=[MeasuredKernel(type="X", source=ENTRY, macros=MACROS, beyond=beyond)],
            objects=tuple(names),
            sources={str(variants / "sources" / ENTRY): ENTRY},
            digests={str(path.relative_to(folder)): storage.file_digest(path) for path in files},
        )
        storage.save_record(folder / KEPT, kept)
        return score_kernels(folder, "ascend910b", outcome)

    return score


@pytest.mark.parametrize("names", ["", "f", "i", "fi"])
def test_the_same_lines_count_whichever_variants_were_compiled(score, names):
    found = score(names)
    assert {line.number: line.hit for line in found.lines.files[ENTRY]} == {
        number: bool(set(marks[0]) & set(names)) for number, marks in MARKS.items()
    }
    assert [(file.path, file.counts.lines.total) for file in found.files] == [
        (f"{FOLDER}/ints.h", 1),
        (ENTRY, len(MARKS)),
    ]
    assert found.files[1].counts.branches_taken.total == 26


def test_a_decision_has_two_outcomes_however_many_conditions_it_joins(score):
    lines = score("f").lines.files[ENTRY]
    taken = {
        line.number: [way for way, b in zip(("true", "false"), line.branches) if b.taken]  # noqa: B905
        for line in lines
    }
    assert taken == {number: marks[1:] for number, marks in MARKS.items()}


def test_counts_add_up_over_the_variants(score):
    (loop,) = (n for n, line in enumerate(TEXT.splitlines(), 1) if "sum += i;" in line)
    assert [line.count for line in score("fi").lines.files[ENTRY] if line.number == loop] == [6]


def test_code_for_other_chips_and_cores_is_listed_with_the_reason(score):
    found, text = score("f"), TEXT.splitlines()
    assert {text[n - 1].strip(): why for n, why in found.lines.left_out[ENTRY].items()} == {
        "sum += 7;": OTHER_CHIP,
        "sum += 9;": OTHER_CHIP,
        "return 0;": CUBE_CORES,
    }
    assert found.left_out == {
        f"{FOLDER}/other_chip.h": "the kernel for ascend910b does not include it"
    }
    uncompiled = {
        text[number - 1].split("//")[0].strip() for number in found.lines.uncompiled[ENTRY]
    }
    assert {"sum += 2;", "Run(n);"} <= uncompiled
    assert "++n;" not in uncompiled


@pytest.mark.parametrize(
    ("ran", "reason", "counted"),
    [
        ("nothing", "it needs the Cube unit", False),
        ("model", "its tiling came from the atvoss stand-in, which --opbase DIR replaces", False),
        ("nothing", "a device would refuse the launch", True),
        ("model", "it runs on AI CPU", True),
    ],
)
def test_only_what_host_lacks_takes_a_kernel_out_of_the_count(score, ran, reason, counted):
    found = score("", TestOutcome(launches=[Launches(type="X", ran=ran, reason=reason, count=1)]))
    assert bool(found.files) == counted
    assert found.left_out.get(ENTRY) == (None if counted else reason)


def test_edited_counters_are_refused(score, tmp_path):
    score("f")
    shutil.copyfile(tmp_path / "run/kernels/i.gcda", tmp_path / "run/kernels/f.gcda")
    with pytest.raises(OpcovError, match="not the file that the run wrote"):
        score_kernels(tmp_path / "run", "ascend910b", None)


def counted(source):
    functions = KernelSource(source, MACROS).functions
    return {n for function in functions for one in function.statements for n in one.lines}


def test_line_ends_and_encodings_change_nothing():
    text = TEXT.replace("// fi", "// 都运行")
    forms = (text.encode("gbk"), text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert [counted(source) for source in forms] == [set(MARKS)] * 2


@given(st.lists(st.sampled_from([*TEXT.encode().splitlines(), b"#if (\\", b"\xff\0"]), max_size=40))
def test_any_text_gives_lines_that_exist(lines):
    assert counted(b"\n".join(lines)) <= set(range(1, len(lines) + 1))
