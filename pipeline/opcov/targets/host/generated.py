"""Sources that the build writes, above all the aclnn APIs that upstream generates from an OpDef."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from opcov.projects.sources import Sources
from opcov.support import resources, storage
from opcov.support.process import Command, capture
from opcov.targets.host.compiling import Builder, BuildError, Unit
from opcov.targets.host.recipe import Recipe

FOLDER = "autogen"
_DESCRIBER = resources.HOSTKIT / "driver/describe_op_def.h"
_MACROS = {"input": "OP_INPUT", "output": "OP_OUTPUT", "attribute": "OP_ATTR"}


@dataclass(frozen=True)
class _Parameter:
    role: str
    name: str
    kind: str
    version: int
    """The first version of the API that has it."""

    @property
    def variable(self) -> str:
        """An output with an input's name is that input, changed in place."""
        return re.sub(r"\W", "_", f"{'a' if self.role == 'attribute' else 't'}_{self.name}")

    @property
    def declaration(self) -> str:
        if self.kind == "char":
            return f"char* {self.variable}"
        pointer = self.kind.startswith("acl")
        return f"const {self.kind}* {self.variable}" if pointer else f"{self.kind} {self.variable}"


@dataclass(frozen=True)
class _Api:
    prefix: str
    type: str
    version: int
    parameters: list[_Parameter]

    @property
    def name(self) -> str:
        return f"{self.prefix}{self.type}" + (f"V{self.version}" if self.version else "")

    @property
    def header(self) -> str:
        words = re.sub(r"(?<=[^A-Z_])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", self.type)
        return f"{self.prefix}_{words.lower()}" + (f"_v{self.version}.h" if self.version else ".h")

    @property
    def declarations(self) -> str:
        distinct = {parameter.variable: parameter for parameter in self.parameters}
        return "".join(f"{parameter.declaration}, " for parameter in distinct.values())

    @property
    def arguments(self) -> str:
        roles = {
            macro: ", ".join(p.variable for p in self.parameters if p.role == role)
            for role, macro in _MACROS.items()
        }
        return ", ".join(f"{macro}({names})" for macro, names in roles.items() if names)


def generate_apis(builder: Builder, recipe: Recipe, operator: Sources) -> list[Unit]:
    """Each unit's header lies beside its source."""
    units = []
    for definition, kind in operator.generated.items():
        prefix = "aclnnInner" if kind == "aclnn_inner" else "aclnn"
        for api in _apis(prefix, _describe(builder, recipe, definition)):
            header = builder.folder / FOLDER / api.header
            source = header.with_suffix(".cpp")
            _render(header, "api.h", api=api)
            _render(source, "api.cpp", api=api)
            flags = (*recipe.flags("api"), "-O0")
            units.append(Unit(source, f"{FOLDER}/{source.name}.o", flags))
    return units


def generate_stoppers(builder: Builder, symbols: dict[str, str]) -> Unit:
    """Functions of these mangled names, which say that they are missing and end the program."""
    source = builder.folder / FOLDER / "absent.cpp"
    _render(source, "absent.cpp", symbols=symbols)
    unit = Unit(source, f"{FOLDER}/absent.cpp.o", ("-fPIC",))
    builder.compile([unit])
    return unit


def _apis(prefix: str, described: dict[str, list[_Parameter]]) -> Iterator[_Api]:
    for kernel_type, parameters in described.items():
        for version in sorted({0, *(parameter.version for parameter in parameters)}):
            taken = [parameter for parameter in parameters if parameter.version <= version]
            yield _Api(prefix, kernel_type, version, taken)


def _render(path: Path, template: str, **values: object) -> None:
    from opcov.support import templating  # Few builds need it, and it is slow to import.

    storage.write_atomically(path, templating.render(f"host/{template}.j2", **values))


def _describe(builder: Builder, recipe: Recipe, definition: Path) -> dict[str, list[_Parameter]]:
    """An OpDef is a constructor, so only running it tells what it declares."""
    unit, program = recipe.shared(definition, "def"), f"{FOLDER}/{definition.stem}"
    unit = replace(unit, output=f"{program}.o", flags=(*unit.flags, f"-include{_DESCRIBER}"))
    builder.compile([unit])
    # It may name tiling functions, which it does not call.
    lenient = ["-no-pie", "-Wl,--unresolved-symbols=ignore-all"]
    builder.link(program, [unit], [*lenient, *replace(recipe, own_flags=()).link_flags])
    done = capture(Command([builder.folder / program], builder.folder))
    if done.status:
        raise BuildError(f"{done.stderr}error: the OpDef in {definition} could not be read.\n")
    described: dict[str, list[_Parameter]] = {}
    for kernel_type, role, name, kind, version in map(str.split, done.stdout.splitlines()):
        if kind == "unsupported":
            raise BuildError(f"error: no API can pass the attribute {name} of {kernel_type}.\n")
        described.setdefault(kernel_type, []).append(_Parameter(role, name, kind, int(version)))
    return described
