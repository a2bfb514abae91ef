"""The sources and gtest files that upstream's CMake selects for an operator and a SoC."""

import importlib.util
import itertools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from opcov.projects.ops_math.families import Family
from opcov.projects.project import (
    PROGRAMS,
    KernelTests,
    Sources,
    TestFiles,
    kernel_options,
)
from opcov.records.profiles import soc_family
from opcov.support.errors import OpcovError
from opcov.support.process import Captured, Command, capture

_KEYWORDS = {
    *("OPTYPE", "ACLNNTYPE", "DEPENDENCIES", "COMPUTE_UNIT", "TILING_DIR", "DISABLE_IN_OPP"),
    *("HOSTCPU", "HOSTNAME", "MODE", "DIR"),
    *("KERNEL_SRC", "COMPUTE_UNITS", "AUTO_SYNC", "IMPL_MODE", "OPTIONS", "SIMPLIFIED_KEY"),
    *("OP_NAME", "SOC_VERSION", "OTHER_COMPILE_OPTIONS", "TILING_SRC_FILES", "UT_SRC_FILES"),
    *("OP_API_INDEPENDENT", "OP_API_DIR"),
}
_TARGET_LAYERS = {"opapi": "api", "tiling": "tiling", "infer|opsproto": "shape", "aclnn": "def"}
_TEST_FOLDERS = {
    **dict.fromkeys(("ascend910b", "ascend910_93", "ascend310p"), "arch22"),
    **dict.fromkeys(("ascend950", "ascend350"), "arch35"),
}
_FALLBACK = "fallback_*.cpp"
_SCRIPT_ROOT = "/proc/self/cwd"
"""What the scripts call the checkout's root."""


def read_many(
    root: Path, family: Family, requests: Sequence[tuple[str, str]], tiling: str | None
) -> list[Sources]:
    """For each (operator, SoC), in one run of CMake. A broken operator has a `problem`."""
    found = []
    for (directory, soc), (calls, problem) in zip(
        requests, _run_cmake(root, family, requests), strict=True
    ):
        sources, arch_folders = Sources(directory, problem=problem), list[str]()
        for command, place, *words in calls:
            call = _Call(root, Path(place), words)
            if "modules_sources" in command:
                _add_modules(sources, call, family, soc, tiling)
                for folder in arch_folders if command.endswith("_with_soc") else ():
                    sources.add("tiling", call.path(folder).rglob("*_tiling*.cpp"))
                    sources.add("shape", call.path(folder).rglob("*_infershape*.cpp"))
            elif command == "arch_folders":
                arch_folders = words
            elif command == "unknown":
                sources.unknown_calls += words
            elif command == "add_ops_compile_options":
                _add_kernel_options(sources, call, soc)
            elif command == "add_kernel_sources":
                if soc in (call.after("COMPUTE_UNITS") or [soc]):
                    sources.kernel_settings |= {w: call.after(w) for w in _KEYWORDS & {*words}}
            elif command == "include":
                sources.lists += map(call.path, words)
            else:
                _add_directly(sources, call, command)
        found.append(sources)
    return found


@dataclass(frozen=True)
class _Call:
    root: Path
    place: Path
    words: list[str]

    def path(self, word: str) -> Path:
        path = self.place / word
        if path.is_relative_to(_SCRIPT_ROOT):
            path = self.root / path.relative_to(_SCRIPT_ROOT)
        return Path(os.path.normpath(path))

    def after(self, keyword: str) -> list[str]:
        current, values = "", []
        for word in self.words:
            if word in _KEYWORDS:
                current = word
            elif current == keyword:
                values.append(word)
        return values


def _add_modules(
    sources: Sources, call: _Call, family: Family, soc: str, overlay: str | None
) -> None:
    place = call.path(next(iter(call.after("DIR")), "."))
    host = place if place.name == "op_host" else place / "op_host"
    api = place / "op_api"
    if family.api_in_op_host and not api.is_dir():
        api = host / "op_api"
    if call.after("OP_API_INDEPENDENT") in (["ON"], ["TRUE"]) and call.after("OP_API_DIR"):
        api = call.path(call.after("OP_API_DIR")[0])
    sources.add("api", api.glob("*.cpp"))
    sources.fallbacks += sorted(host.glob(_FALLBACK))
    sources.headers += sorted([*api.glob("aclnn_*.h"), *api.glob("acl_*.h")])
    sources.dependencies += call.after("DEPENDENCIES")

    socs, folders = call.after("COMPUTE_UNIT"), call.after("TILING_DIR")
    if len(socs) != len(folders):
        sources.problem = (
            f"COMPUTE_UNIT has {len(socs)} entries, but TILING_DIR has {len(folders)}."
        )
        return
    # As upstream, a SoC missing from the list, or a missing folder, leaves its tiling out.
    mapped = overlay or (folders[socs.index(soc)] if soc in socs else None)
    sources.tiling_directory = mapped
    sources.add("tiling", host.glob("*_tiling*.cpp"))
    if mapped:
        sources.add("tiling", (host / mapped).glob("*_tiling*.cpp"))
    if family.has_op_tiling:
        sources.add("tiling", (host / "op_tiling").rglob("*.cpp"))
        sources.include_folders += [api, host, host.parent.parent]
    sources.add("shape", host.glob("*_infershape*.cpp"))

    for stem, kind in zip(call.after("OPTYPE"), call.after("ACLNNTYPE"), strict=False):
        definitions = sorted(host.glob(f"{stem}_def*.cpp"))
        sources.add("def", definitions)
        if kind in ("aclnn", "aclnn_inner"):
            sources.generated.update(dict.fromkeys(definitions, kind))


def _add_kernel_options(sources: Sources, call: _Call, soc: str) -> None:
    if soc not in [soc_family(chip.lower()) for chip in call.after("COMPUTE_UNIT") or [soc]]:
        return
    for op_type in call.after("OP_NAME"):
        earlier = sources.kernel_settings_of.get(op_type, {}).get("OPTIONS", [])
        sources.kernel_settings_of[op_type] = kernel_options([*earlier, *call.after("OPTIONS")])


def _add_directly(sources: Sources, call: _Call, command: str) -> None:
    if command == "add_dependent_ops":
        sources.dependencies += call.words
        return
    target, *words = call.words or [""]
    paths = [call.path(word) for word in words]
    layer = next((v for k, v in _TARGET_LAYERS.items() if re.search(k, target)), None)
    if layer and command == "target_include_directories":
        sources.include_folders += filter(Path.is_dir, paths)
    elif not layer:
        if any(path.suffix == ".cpp" and {"op_host", "op_api"} & {*path.parts} for path in paths):
            sources.unknown_calls.append(f"{command}({target})")
    else:
        files = [path for path in paths if path.suffix in (".cpp", ".cc") and path.is_file()]
        files = [path for path in files if not path.match(_FALLBACK)]
        sources.add(layer, files)
        if kind := re.search(r"(aclnn(?:_inner)?)(?:_obj)?$", target.replace("Inner", "_inner")):
            sources.generated.update(dict.fromkeys(files, kind[1]))


def _run_cmake(
    root: Path, family: Family, requests: Sequence[tuple[str, str]]
) -> Iterator[tuple[list[list[str]], str | None]]:
    """Each request's calls and error. An error ends CMake, which starts again after it."""
    while requests:
        listed = ";".join(f"{directory}:{soc}" for directory, soc in requests[:1000])
        done = _run_script("read_lists.cmake", root, family, {"REQUESTS": listed})
        answers = done.stdout.split("-- operator\n")[1:] or [""]
        for number, answer in enumerate(answers, 1):
            failed = done.status and number == len(answers)
            yield _calls_in(answer), _error_of(done) if failed else None
        requests = requests[len(answers) :]


def select_tests(
    root: Path, family: Family, operator: Sources, soc: str
) -> tuple[TestFiles, dict[str, Path]]:
    """Also a folder for each layer. A chip's own tiling has its tests in that chip's folder."""
    files: TestFiles = {program: [] for program in PROGRAMS}
    folders: dict[str, Path] = {}
    of_tiling = {path.parent.name for path in operator.layers["tiling"]}
    for kind, folder, tiling_directory in _test_folders(root, family, operator, soc):
        is_for_chip = kind == "tiling" and tiling_directory in of_tiling
        if kind not in folders or (kind == "tiling" and folder.name in of_tiling):
            folders[kind] = folder / tiling_directory if is_for_chip else folder
        if kind == "api":
            files["op_api"] += folder.glob("test_aclnn_*.cpp")
        elif kind == "shape":
            files["op_host"] += folder.glob("test_*_infershape.cpp")
        elif kind == "tiling":
            files["op_host"] += folder.glob("test_*_tiling.cpp")
            if family.loose_tiling_tests:
                files["op_host"] += (folder / tiling_directory).glob("test_*_tiling*.cpp")
    return {program: sorted(set(paths)) for program, paths in files.items() if paths}, folders


def select_kernel_tests(root: Path, family: Family, directory: str, soc: str) -> KernelTests | None:
    folder = root / directory / "tests/ut/op_kernel"
    if not any(folder.glob("test_*.cpp")):
        return None
    values = {"FOLDER": str(folder.relative_to(root)), "ASCEND_COMPUTE_UNIT": soc}
    done = _run_script("read_kernel_tests.cmake", root, family, values)
    for command, place, *words in _calls_in(done.stdout):
        # A part's name, such as ascend910B1, stands for its family.
        if command != "kernel_tests" or not any(w.lower().startswith(soc) for w in words):
            continue
        call = _Call(root, Path(place), words)
        files = list(map(call.path, call.after("UT_SRC_FILES"))) or folder.glob("test_*.cpp")
        defines = re.findall(r"(?<!\S)-D\S+", " ".join(words))
        return KernelTests(sorted(filter(Path.is_file, files)), defines)
    return None


def _test_folders(
    root: Path, family: Family, operator: Sources, soc: str
) -> Iterator[tuple[str, Path, str]]:
    """Each kind of test, with its folder and the subfolder for this SoC's tiling."""
    values = {"OPERATOR": operator.directory, "ASCEND_COMPUTE_UNIT": soc}
    done = _run_script("read_tests.cmake", root, family, values)
    if done.status:
        raise OpcovError(
            f"CMake refuses the tests of {operator.directory}: {_error_of(done)}",
            "Correct that CMakeLists.txt.",
        )
    for command, place, *words in _calls_in(done.stdout):
        call, after = _Call(root, Path(place), words), dict(itertools.pairwise(words))
        named: list[tuple[str, Path, str]] = []
        if command == "add_all_modules_sources":
            implied = ((k, name) for k, names in family.implied_tests.items() for name in names)
            mapped = operator.tiling_directory or ""
            named = [(kind, call.path(f"tests/ut/{name}"), mapped) for kind, name in implied]
        elif command == "add_modules_ut_sources" and "DIR" in after:
            kind, path = after.get("UT_NAME") or after.get("HOSTNAME", ""), call.path(after["DIR"])
            folders = sorted(path.parent.glob("*/")) if path.name == "*" else [path]
            named = [(kind, folder, after.get("TILING_DIR", "")) for folder in folders]
        for kind, folder, tiling_directory in named:
            if family.tests_by_soc:
                yield kind, folder, ""
                yield kind, folder / _TEST_FOLDERS.get(soc, ""), ""
            else:
                yield kind, folder, tiling_directory


def _run_script(name: str, root: Path, family: Family, values: Mapping[str, str]) -> Captured:
    # Importing the wheel would list its thousands of files, which takes longer than the script.
    wheel = importlib.util.find_spec("cmake")
    assert wheel and wheel.origin
    defined = {"FAMILY": family.name, "ENTERS_SUBFOLDERS": family.enters_subfolders, **values}
    flags = [*(f"-D{name}={value}" for name, value in defined.items()), "-Wno-dev", "-P"]
    program, script = Path(wheel.origin).parent / "data/bin/cmake", Path(__file__).with_name(name)
    return capture(Command([program, *flags, script], root))


def _calls_in(output: str) -> list[list[str]]:
    return [line.removeprefix("-- ").split("\t") for line in output.splitlines()]


def _error_of(done: Captured) -> str:
    return " ".join(done.stderr.replace(f"{_SCRIPT_ROOT}/", "").split("Call Stack")[0].split())
