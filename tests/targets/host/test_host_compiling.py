"""When an object is compiled again, and when it is taken from the cache."""

import contextlib
import os
import shutil

import pytest

from opcov.projects.ops_math.repository import Repository
from opcov.support.process import Command, capture
from opcov.targets.host import precompiled
from opcov.targets.host.compiling import Builder, BuildError, Unit
from opcov.targets.host.recipe import Recipe
from opcov.targets.host.target import host_compiler


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    tree = tmp_path / "a tree"
    for folder in ("first", "second"):
        (tree / folder).mkdir(parents=True)
    (tree / "second/value.h").write_text("#define VALUE 1\n")
    (tree / "main.cpp").write_text('#include "value.h"\nint main() { return VALUE; }\n')
    return tree


def build(tree, shared):
    """Whether the compiler ran, and the program's status."""
    said = []
    builder = Builder(host_compiler(), tree / "build", {"R": tree}, say=said.append)
    unit = Unit(tree / "main.cpp", "main.o", (f"-I{tree}/first", f"-I{tree}/second"), shared)
    builder.compile([unit])
    assert all(path.is_relative_to(tree) for path in builder.files_read(unit))
    assert {path.name for path in builder.files_read(unit)} == {"main.cpp", "value.h"}
    builder.link("main", [unit], [])
    return bool(said), capture(Command([tree / "build/main"])).status


@pytest.mark.parametrize("shared", [False, True])
def test_contents_decide_and_dates_do_not(tree, shared):
    header = tree / "second/value.h"
    assert build(tree, shared) == (True, 1)
    header.touch()
    assert build(tree, shared) == (False, 1)
    header.write_text("#define VALUE 2\n")
    os.utime(header, (0, 0))
    assert build(tree, shared) == (True, 2)
    (tree / "first/value.h").write_text("#define VALUE 3\n")
    assert build(tree, shared) == (True, 3)
    (tree / "first/value.h").write_text("#error broken\n")
    for _ in range(2):
        with pytest.raises(BuildError, match="broken"):
            build(tree, shared)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(
    ("text", "new"),
    [
        ('#include "value.h"', "value.h"),
        ("#include <cstddef>", "second/cstddef"),
        ("#include <cstddef>", "second/features.h"),
        ('#if __has_include("a/b.h")\n#include "a/b.h"\n#endif', "first/a/b.h"),
        ('#define NAME "value.h"\n#include NAME', "value.h"),
    ],
)
def test_a_new_header_that_would_be_found_first_is_noticed(tree, shared, text, new):
    source = tree / "main.cpp"
    source.write_text(f"{text}\n{source.read_text()}")
    build(tree, shared)
    (tree / "first/unrelated.h").touch()
    assert build(tree, shared) == (False, 1)
    (tree / new).parent.mkdir(exist_ok=True)
    (tree / new).write_text("#error found first\n")
    with pytest.raises(BuildError, match="found first"):
        build(tree, shared)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("variable", ["CPATH", "CPLUS_INCLUDE_PATH"])
def test_headers_from_the_environment_count(tree, shared, variable, monkeypatch):
    (tree / "second/value.h").unlink()
    for folder, value in (("a", 4), ("b", 5), ("b", 6)):
        (tree / folder).mkdir(exist_ok=True)
        (tree / folder / "value.h").write_text(f"#define VALUE {value}\n")
        monkeypatch.setenv(variable, str(tree / folder))
        assert build(tree, shared) == (True, value)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("pattern", ["*.o", "*inputs*"])
def test_what_is_damaged_is_compiled_again(tree, shared, pattern):
    build(tree, shared)
    for path in tree.parent.rglob(pattern):
        path.write_bytes(b"")
    assert build(tree, shared) == (True, 1)


def test_checkouts_at_other_paths_share_objects(tree):
    copy = shutil.copytree(tree, tree.with_name("copy"))
    edited = shutil.copytree(tree, tree.with_name("edited"))
    (edited / "second/value.h").write_text("#define VALUE 2\n")
    results = [build(each, shared=True) for each in (tree, edited, copy, edited)]
    assert results == [(True, 1), (True, 2), (False, 1), (False, 2)]


def test_a_shared_object_places_the_checkouts_lines_apart_from_the_toolkits(tree):
    toolkit = tree / "artifacts/toolkit"
    toolkit.mkdir(parents=True)
    (toolkit / "ours.h").write_text("int Ours() { return 1; }\n")
    (tree / "main.cpp").write_text('#include "ours.h"\nint main() { return Ours(); }\n')
    places = Recipe(Repository(tree), toolkit).places
    builder = Builder(host_compiler(), tree / "artifacts/build", places)
    unit = Unit(tree / "main.cpp", "main.o", ("-g", f"-I{toolkit}"), shared=True)
    builder.compile([unit])
    listing = capture(Command(["nm", "-l", "--defined-only", builder.folder / "main.o"])).stdout
    found = {os.path.normpath(line.split("\t")[1]) for line in listing.splitlines()}
    assert found == {"main.cpp:2", "/T/ours.h:1"}


def test_precompiled_headers_change_no_count(toolkit, tree, monkeypatch):
    monkeypatch.setattr(precompiled, "_BREAK_EVEN", 1)
    source = tree / "main.cpp"
    source.write_text(
        '#include "log/log.h"\n'
        "int f(const std::string& s) { return (s + s).size() > 2 ? s[0] : 0; }\n"
    )
    unit = Recipe(Repository(tree), toolkit).measured(source, "tiling", "math/x")
    notes = []
    for _ in range(2):
        builder = Builder(host_compiler(), tree / "build", {})
        builder.compile([unit])
        # The first twelve bytes end in a time stamp.
        notes.append((builder.folder / unit.output).with_suffix(".gcno").read_bytes()[12:])
        shutil.rmtree(builder.folder)
    assert list(tree.parent.glob("cache/**/*.gch"))
    assert notes[0] == notes[1]


@pytest.mark.parametrize(
    ("includes", "use", "compiles"),
    [
        ("", "std::vector<int>", False),
        ('#include "opdev/common_types.h"', "std::complex<float>", True),
        ('#if 0\n#include "opdev/common_types.h"\n#endif', "std::complex<float>", False),
        ('/*\n#include "opdev/common_types.h"\n*/', "std::complex<float>", False),
        ('#include "exe_graph/runtime/tiling_context.h"', "std::map<int, int>", True),
        ('#include "exe_graph/runtime/tiling_context.h"', "std::ostringstream", False),
    ],
)
def test_a_source_gets_only_the_standard_headers_that_the_toolkits_bring(
    toolkit, tmp_path, monkeypatch, includes, use, compiles
):
    monkeypatch.setattr(precompiled, "_BREAK_EVEN", 0)
    source = tmp_path / "main.cpp"
    source.write_text(f"{includes}\n{use} value;\n")
    unit = Recipe(Repository(tmp_path), toolkit).measured(source, "tiling", "math/x")
    with contextlib.nullcontext() if compiles else pytest.raises(BuildError, match="std"):
        Builder(host_compiler(), tmp_path / "build", {}).compile([unit])
