"""What one project builds, read from the text of its CMake files and its OpDefs."""

import glob
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from opcov.checkout.cmake_lists import calls_in
from opcov.projects.project import SOC_FOLDERS, Sources, kernel_options
from opcov.records.profiles import soc_family
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.text import code_in, snake_case

_LISTS = "CMakeLists.txt"
_PRESETS = "CMakePresets.json"
_GENERATES = re.compile(rb"(?im)^[ \t]*(?:opbuild|npu_op_code_gen)[ \t]*\(")
_COMPILED = (".cpp", ".cc", ".cxx")
_OP_ADD = re.compile(r"\bOP_ADD\s*\(\s*(\w+)")
_CHIP = re.compile(r'"(ascend\d\w+)"')
_CHIPS = "ASCEND_COMPUTE_UNIT"
_KEYWORDS = ("OP_TYPE", "KERNEL_DIR", "KERNEL_FILE", "COMPUTE_UNIT", "OPTIONS")


def is_generated(folder: Path) -> bool:
    """Whether its CMake files are those of either of msopgen's templates."""
    lists = (folder / "op_host" / _LISTS, folder / _LISTS)
    return (folder / "op_host").is_dir() and any(
        _GENERATES.search(path.read_bytes()) for path in lists if path.is_file()
    )


def is_operator(folder: Path) -> bool:
    host = folder / "op_host"
    return (folder / "op_kernel").is_dir() and any(
        path.suffix in _COMPILED and not path.name.startswith("test_") for path in host.rglob("*")
    )


@dataclass(frozen=True)
class _Call:
    name: str
    folder: Path
    words: list[str]
    """With the variables that the same file sets, or the top one, filled in."""

    def paths(self, words: list[str], *, recursive: bool = False) -> Iterator[Path]:
        for word in words:
            head, tail = os.path.split(word)
            pattern = os.path.join(head, "**", tail) if recursive else word  # noqa: PTH118
            found = glob.glob(pattern, root_dir=self.folder, recursive=True)  # noqa: PTH207
            yield from (Path(os.path.normpath(self.folder / name)) for name in found)

    def after(self, keyword: str) -> list[str]:
        rest = self.words[self.words.index(keyword) + 1 :] if keyword in self.words else []
        return rest[: next((n for n, word in enumerate(rest) if word in _KEYWORDS), len(rest))]


@dataclass(frozen=True)
class Package:
    """All the operators of a project are built into one package, and so measured together."""

    folder: Path

    @cached_property
    def types(self) -> list[str]:
        return list(dict.fromkeys(name for names in self._op_defs.values() for name in names))

    @cached_property
    def api_headers(self) -> set[str]:
        """The names by which a test includes the API."""
        written = (path.name for path in self._written("aclnn_*.h"))
        return {*written, *(f"aclnn_{snake_case(name)}.h" for name in self.types)}

    @cached_property
    def chips(self) -> list[str]:
        """Those that the OpDefs name. The ones that the project is built for come first."""
        named = (chip for path in self._op_defs for chip in _CHIP.findall(code_in(path)))
        defined = list(dict.fromkeys(named))
        built = [soc_family(chip.lower()) for chip in self._compute_units]
        return list(dict.fromkeys([*(c for c in built if c in defined or not defined), *defined]))

    def sources(self, directory: str, soc: str) -> Sources:
        """Nothing for a chip that no OpDef names, since the generated API would refuse it."""
        sources = Sources(directory, lists=[*self._lists, self.folder / _PRESETS])
        sources.lists = list(filter(Path.is_file, sources.lists))
        if self.chips and soc not in self.chips:
            return sources
        others = {*SOC_FOLDERS.values()} - {SOC_FOLDERS.get(soc)}
        host = [path for path in self._host if self._listed or path.parent.name not in others]
        declaring = [path for path in host if path in self._op_defs]
        sources.add("api", self._written("*.cpp"))
        # msopgen puts the OpDef, tiling and shape inference into one file.
        sources.add("tiling", (p for p in host if p not in declaring or "Context" in code_in(p)))
        sources.layers["def"] = declaring
        sources.headers = self._written("aclnn_*.h")
        sources.generated = {} if sources.headers else dict.fromkeys(declaring, "aclnn")
        for call in self._calls:
            if call.name.endswith("include_directories"):
                sources.include_folders += filter(Path.is_dir, call.paths(call.words))
        sources.kernel_settings_of = {name: self._kernel_settings(name, soc) for name in self.types}
        return sources

    def _kernel_settings(self, op_type: str, soc: str) -> dict[str, list[str]]:
        files, options = [], []
        for call in self._calls:
            if soc not in [
                soc_family(chip.lower()) for chip in call.after("COMPUTE_UNIT") or [soc]
            ]:
                continue
            if call.name == "npu_op_kernel_sources":
                if call.after("OP_TYPE") in ([], [op_type]):
                    name = call.after("KERNEL_FILE") or [snake_case(op_type)]
                    files.append(str(Path(*call.after("KERNEL_DIR"), *name)))
            elif call.name in ("add_ops_compile_options", "npu_op_kernel_options"):
                options += call.after("OPTIONS") if {"ALL", op_type} & {*call.words[:2]} else []
        return {"KERNEL_SRC": files, **kernel_options(options)}

    def _written(self, pattern: str) -> list[Path]:
        """The files of an API that is not generated."""
        folders = (self.folder / "op_api", self.folder / "op_host/op_api")
        return sorted(path for folder in folders for path in folder.glob(pattern))

    @cached_property
    def _op_defs(self) -> dict[Path, list[str]]:
        return {path: names for path in self._host if (names := _OP_ADD.findall(code_in(path)))}

    @cached_property
    def _host(self) -> list[Path]:
        host = self.folder / "op_host"
        below = (path for path in host.rglob("*") if not path.is_relative_to(host / "op_api"))
        return self._listed or sorted(path for path in below if path.suffix in _COMPILED)

    @cached_property
    def _listed(self) -> list[Path]:
        """The host sources that msopgen's CMake files name."""
        found: set[Path] = set()
        for call in self._calls if is_generated(self.folder) else ():
            if call.name == "aux_source_directory":
                found.update(call.paths([f"{word}/*" for word in call.words[:1]]))
            elif call.name == "list" and call.words[:1] == ["REMOVE_ITEM"]:
                found.difference_update(call.paths(call.words))
            elif call.name in ("file", "opbuild", "npu_op_code_gen", "npu_op_library", "list"):
                found.update(call.paths(call.words, recursive="GLOB_RECURSE" in call.words))
        kernel = self.folder / "op_kernel"
        return sorted(p for p in found if p.suffix in _COMPILED and not p.is_relative_to(kernel))

    @property
    def _lists(self) -> list[Path]:
        return [self.folder / part / _LISTS for part in (".", "op_host", "op_kernel")]

    @cached_property
    def _calls(self) -> list[_Call]:
        """Every branch of an `if` counts. Nothing is run."""
        calls = []
        values: dict[str, str] = {}

        def value(variable: re.Match[str]) -> str:
            return values.get(variable[1], variable[0])

        for path in filter(Path.is_file, self._lists):
            top = os.path.relpath(self.folder, path.parent)
            values |= dict.fromkeys(("CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR"), top)
            values |= dict.fromkeys(("CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR"), ".")
            for name, typed in calls_in(storage.read_text(path)):
                text = re.sub(r"\$\{(\w+)\}", value, ";".join(typed))
                words = list(filter(None, text.split(";")))
                if name == "set" and words:
                    values[words[0]] = ";".join(words[1:])[: storage.MAX_TEXT_BYTES >> 10]
                calls.append(_Call(name, path.parent, words))
        return calls

    @property
    def _compute_units(self) -> list[str]:
        """A variable that the top CMake file sets hides the preset's."""
        for call in self._calls:
            if call.name == "set" and call.words[:1] == [_CHIPS] and "CACHE" not in call.words:
                return call.words[1:]
        if not (path := self.folder / _PRESETS).is_file():
            return []
        try:
            presets = json.loads(storage.read_text(path)).get("configurePresets", [])
            default_first = sorted(presets, key=lambda one: one.get("name") != "default")
            values = (one.get("cacheVariables", {}).get(_CHIPS) for one in default_first)
            value = next(filter(None, values), "")
            return re.findall(r"\w+", value["value"] if isinstance(value, dict) else value)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise OpcovError(
                f"{path} does not hold CMake's presets: {error}", "Correct it."
            ) from None
