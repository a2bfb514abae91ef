"""One operator's gtest programs, with the checkout's own framework, at upstream's paths."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from opcov.projects.project import KernelTests, Program, TestFiles
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.targets.host import debugger, unit_tools
from opcov.targets.host.compiling import Builder, BuildError, Unit
from opcov.targets.host.kernels import gtests, library, package
from opcov.targets.host.libraries import Libraries
from opcov.targets.host.op_def import GENERATED
from opcov.targets.host.precompiled import precompiled
from opcov.targets.host.recipe import COUNTERS

MEASURED_FLAGS = (
    *("-O0", "-w", "-fno-trapv", *COUNTERS),
    *("-DCFG_BUILD_DEBUG", "-DASCEND_OPTILING_UT", "-DASCEND_OPSPROTO_UT"),
)
"""Upstream's for `-u`. They differ from a package's, and so do the totals."""
_OLD_ABI = "-D_GLIBCXX_USE_CXX11_ABI=0"
_TEST_FLAGS = ("-std=c++17", "-fPIC", "-pthread", "-O0", "-w", _OLD_ABI)
_AnyProgram = Program | Literal["op_kernel"]
_FRAMEWORK = {
    "op_api": ("op_api/op_api_ut_common/src/**/*.cpp", "op_api/stub/**/*.cpp"),
    "op_host": ("common/*.cpp",),
    "op_kernel": ("common/tiling_*.cpp", "op_kernel/*.cpp"),
}
_FRAMEWORK_HEADERS = {
    "op_api": ("op_api/stub", "op_api/op_api_ut_common/inc"),
    "op_host": ("common",),
    "op_kernel": ("common", "op_kernel"),
}
_TOOLKIT_HEADERS = ("include/aclnn", "pkg_inc/base/context_builder", "pkg_inc/graph")


@dataclass
class UnitBuild:
    libraries: Libraries
    """For one operator, with a recipe that has `MEASURED_FLAGS`."""
    _linked: list[Unit] = field(default_factory=list)
    _flags: dict[_AnyProgram, tuple[str, ...]] = field(default_factory=dict)

    def build(self, selection: TestFiles, kernel_tests: KernelTests | None = None) -> None:
        """Layers without tests are compiled too, so that their lines count."""
        own = [*self._api.own_units("api"), *self._host_units]
        # At the same time, since each may first have to precompile its headers.
        with ThreadPoolExecutor(self._builder.jobs) as pool:
            found = pool.map(self._test_units, selection, selection.values())
            tests = dict(zip(selection, found, strict=True))
        self._builder.compile([*own, *(unit for units in tests.values() for unit in units)])
        in_program = self.libraries.recipe.project.tests_hold_host_code
        host = self._host_library() if "op_api" in tests or (tests and not in_program) else None
        if "op_api" in tests:
            try:
                self._api_program(tests["op_api"], host, [])
            except BuildError:
                # Few tests call another operator themselves, and their symbols are slow to list.
                self._api_program(tests["op_api"], host, tests["op_api"])
        if "op_host" in tests:
            self._program(
                "op_host", self._with_host_code(tests) if in_program else tests["op_host"]
            )
        storage.remove_tree(self._builder.folder / package.FOLDER)
        if kernel_tests:
            self._kernel_program(kernel_tests, host)
        self.libraries.finish([*own, *self._linked])

    def _host_library(self) -> str | None:
        units = self._host_code()
        if not units:
            return None
        # A generated API works from its OpDef.
        defining = {path for one in self.libraries.operators for path in one.generated}
        defining -= {unit.source for unit in units}
        units += [self.libraries.recipe.shared(path, "def") for path in sorted(defining)]
        path = f"tests/ut/op_host/libophost_{self._family}_ut.so"
        self._library(path, self.libraries.linker.complete(units, "tiling"), "-Wl,--no-undefined")
        return path

    def _host_code(self) -> list[Unit]:
        """A dependency may infer the operator's shapes, as well as tile it."""
        libraries = self.libraries
        others = libraries.neighbours.dependencies(libraries.operators[0])
        shapes = (libraries.recipe.shared(s, "shape") for o in others for s in o.layers["shape"])
        return [*self._host_units, *libraries.dependency_units(), *shapes]

    def _with_host_code(self, tests: dict[Program, list[Unit]]) -> list[Unit]:
        """The tests come last: their copies of inline functions have no counters."""
        own, given = self._host_code(), tests["op_host"]
        found = self.libraries.linker.complete([*own, *given], "tiling")
        return [*(unit for unit in found if unit not in given), *given]

    def _api_program(self, tests: list[Unit], host: str | None, callers: list[Unit]) -> None:
        own = [*self._api.own_units("api"), *self._api.generated]
        found = self._api.linker.complete([*own, *callers], "api")
        api = [unit for unit in found if unit not in tests]
        path = f"tests/ut/op_api/libopapi_{self._family}_ut.so"
        # Planning infers shapes, which upstream's tests get from the toolkit's stock operators.
        needed = [path, *filter(None, [host]), *self.libraries.called(api, ["shape"])]
        stubs = self._stubs() if self._api.linker.missing_primitives(found) else []
        api += self.libraries.from_ops_math(found, stubs)
        # Only the API's library needs theirs, so the runtime's functions are found first.
        behind = str(Path(path).with_name("libopapi_stub.so"))
        if stubs:
            self._library(behind, stubs)
        self._library(path, api, *([behind, "-Wl,-rpath,$ORIGIN"] if stubs else []))
        folders = dict.fromkeys(str(Path(name).parent) for name in needed)
        search = [f"-Wl,-rpath,$ORIGIN/../../../{folder}" for folder in folders]
        self._program("op_api", tests, "-Wl,--no-as-needed", *needed, *search)

    def _stubs(self) -> list[Unit]:
        """The checkout's stand-ins for ops-math's primitives."""
        recipe = self._api.recipe
        sources = sorted(recipe.project.root.glob("common/stub/op_api/*.cpp"))
        units = [recipe.shared(source, "api") for source in sources]
        return [] if recipe.project.has_primitives or self._builder.try_compile(units) else units

    def _kernel_program(self, tests: KernelTests, host: str | None) -> None:
        """Whatever stops it leaves the other programs and their figures as they are."""
        libraries, folder = self.libraries, self._builder.folder
        kernels = package.KernelPackage(
            self._builder, libraries.recipe, libraries.soc, self._builder.jobs
        )
        program = folder / libraries.recipe.project.unit_program("op_kernel")
        program.unlink(missing_ok=True)
        try:
            host = host or self._host_library()
            tiling = [*libraries.own_units("tiling"), *libraries.dependency_units()]
            kernels.add(libraries.operators[0], tiling, measured=True)
            kernels.write()
            framework = self._framework_units("op_kernel", tests.files)
            includes = [flag for flag in self._test_flags("op_kernel") if flag.startswith("-I")]
            cases = gtests.compile_cases(folder, tests, [_OLD_ABI, *includes])
            support = replace(framework[0], source=gtests.SUPPORT, output="tests/ut/launches.o")
            framework.append(replace(support, flags=(*support.flags, f"-I{library.HEADERS}")))
            self._builder.compile(framework)
            aicore = library.built_library(self._builder.compiler, self._builder.jobs)
            flags = [str(aicore), *libraries.recipe.link_flags, "-pthread", "-ldl"]
            self._builder.link(str(program), [*cases, *framework], flags)
        except BuildError as error:
            storage.write_atomically(folder / gtests.NOT_BUILT, error.cause)
            return
        tiling_library = program.with_name(f"lib{self._family}_op_kernel_ut_tiling.so")
        tiling_library.unlink(missing_ok=True)
        if host:
            tiling_library.symlink_to(f"../../../{host}")

    def _library(self, path: str, units: list[Unit], *flags: str) -> None:
        # A test's copy of an inline function has no counters, and must not replace the library's.
        own = ["-shared", f"-Wl,-Bsymbolic-functions,-soname,{Path(path).name}"]
        self._link(path, units, [*own, *flags, *self.libraries.recipe.link_flags])

    def _program(self, program: Program, units: list[Unit], *flags: str) -> None:
        path = self.libraries.recipe.project.unit_program(program)
        self._link(path, units, [*flags, *self.libraries.recipe.link_flags, "-pthread", "-ldl"])

    def _link(self, path: str, units: list[Unit], flags: list[str]) -> None:
        """Only when an object has changed: a program takes longer to link than to run."""
        folder = self._builder.folder
        self._linked += units
        objects = [storage.file_digest(folder / unit.output) for unit in units]
        note = folder / f"{path}.inputs"

        def state() -> bytes:
            made = storage.file_digest(folder / path)
            return json.dumps([self._builder.identity, flags, objects, made]).encode()

        if not (note.exists() and note.read_bytes() == state()):
            self._builder.link(path, units, flags)
            storage.write_atomically(note, state())

    def _test_units(self, program: Program, files: list[Path]) -> list[Unit]:
        *framework, gtest = self._framework_units(program, files)
        tests = [self._test_unit(program, file) for file in files]
        more = [flag for flag in self.libraries.recipe.own_flags if flag == debugger.VARIABLES]
        if program == "op_api" and self._api.generated:
            more.append(f"-I{self._builder.folder / GENERATED}")
        tests = [replace(unit, flags=(*unit.flags, *more)) for unit in tests]
        return [*framework, *tests, gtest]

    def _framework_units(self, program: _AnyProgram, files: list[Path]) -> list[Unit]:
        found = (p for pattern in _FRAMEWORK[program] for p in sorted(self._tests.glob(pattern)))
        framework = [path for path in found if program != "op_kernel" or "main" not in path.name]
        if not any(re.search(rb"(?m)^int\s+main\s*\(", storage.read_bytes(file)) for file in files):
            framework.append(self._main(program))
        gtest = self._googletest / unit_tools.GTEST_SOURCE
        gtest_flags = (*_TEST_FLAGS, f"-I{gtest.parents[1]}", f"-I{gtest.parents[1]}/include")
        return [
            *(self._test_unit(program, source) for source in framework),
            Unit(gtest, "tests/ut/gtest.o", gtest_flags, shared=True),
        ]

    def _test_unit(self, program: _AnyProgram, source: Path) -> Unit:
        output = f"tests/ut/{program}/objects/{source.parent.name}/{source.name}.o"
        return Unit(source, output, self._test_flags(program), shared=True)

    def _test_flags(self, program: _AnyProgram) -> tuple[str, ...]:
        if program not in self._flags:
            self._flags[program] = self._find_flags(program)
        return self._flags[program]

    def _find_flags(self, program: _AnyProgram) -> tuple[str, ...]:
        recipe = self.libraries.recipe
        layers = ["api"] if program == "op_api" else ["tiling", "shape"]
        folders = [
            *(self._tests / folder for folder in _FRAMEWORK_HEADERS[program]),
            *(Path(f[2:]) for layer in layers for f in recipe.flags(layer) if f.startswith("-I")),
            *(recipe.toolkit / folder for folder in _TOOLKIT_HEADERS),
            *(self._googletest / part / "include" for part in ("googletest", "googlemock")),
            *filter(None, [unit_tools.find_json(recipe.project.root)]),
        ]
        particular = []
        if program != "op_api":
            particular.append(f"-DBUILD_SOC_VERSION={self.libraries.soc}")
        elif python := unit_tools.find_python_headers():
            particular.append(f"-isystem{python}")
        includes = (f"-I{folder}" for folder in dict.fromkeys(folders) if folder.is_dir())
        flags = (*_TEST_FLAGS, "-fno-access-control")
        common = self._in_every_test(program, flags)
        return (*flags, f"-include{common}", *particular, *includes)

    def _in_every_test(self, program: _AnyProgram, flags: tuple[str, ...]) -> Path:
        """A precompiled header, which saves a second on each test."""
        headers = {"gtest/gtest.h": self._googletest / "googletest/include"}
        folders = (self._tests / folder for folder in _FRAMEWORK_HEADERS[program])
        framework = b"".join(path.read_bytes() for f in folders for path in f.rglob("*.h"))
        json_folder = unit_tools.find_json(self.libraries.recipe.project.root)
        if json_folder and unit_tools.JSON_HEADER.encode() in framework:
            headers[unit_tools.JSON_HEADER] = json_folder
        text = "".join(f"#include <{name}>\n" for name in headers)
        versions = (storage.file_digest(place / name) or "" for name, place in headers.items())
        flags = (*flags, *(f"-I{place}" for place in headers.values()))
        return precompiled(self._builder.compiler, flags, text, *versions)

    def _main(self, program: _AnyProgram) -> Path:
        if main := next((self._tests / program).glob("*main.cpp"), None):
            return main
        raise OpcovError(
            f"{self._tests / program} has no main program for unit tests.",
            "Use a checkout with its tests/ut folder, or give the test file a main().",
        )

    @cached_property
    def _api(self) -> Libraries:
        """The framework's stubs shadow some of the toolkit's headers, for the API too."""
        recipe = self.libraries.recipe
        stubs = (self._tests / "op_api/stub", *recipe.first_includes)
        return replace(self.libraries, recipe=replace(recipe, first_includes=stubs))

    @cached_property
    def _host_units(self) -> list[Unit]:
        return [*self.libraries.own_units("tiling"), *self.libraries.own_units("shape")]

    @cached_property
    def _googletest(self) -> Path:
        if found := unit_tools.find_googletest(self.libraries.recipe.project.root):
            return found
        raise OpcovError("Unit tests need googletest.", unit_tools.HOW_TO_GET["googletest"])

    @property
    def _builder(self) -> Builder:
        return self.libraries.builder

    @property
    def _tests(self) -> Path:
        return self.libraries.recipe.project.root / "tests/ut"

    @property
    def _family(self) -> str:
        return self.libraries.recipe.project.name
