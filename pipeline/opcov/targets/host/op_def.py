"""What an OpDef declares, and the aclnn APIs that a build generates from it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from opcov.projects.project import Sources
from opcov.support import resources, storage
from opcov.support.process import Command, capture
from opcov.support.text import snake_case
from opcov.targets.host.compiling import Builder, BuildError, Unit
from opcov.targets.host.recipe import Recipe

_DESCRIBER = resources.HOSTKIT / "driver/describe_op_def.cpp"
_MARK = "[OpDef] "
_ATTRIBUTE_TYPES = {
    "bool": "bool",
    "int": "int64_t",
    "float": "double",
    "string": "char*",
    "list_bool": "const aclBoolArray*",
    "list_int": "const aclIntArray*",
    "list_float": "const aclFloatArray*",
}

Role = Literal["input", "output", "inout", "attribute"]
GENERATED = "autogen"
# Each build empties GENERATED, and objects that are kept elsewhere need not be compiled again.
_OBJECTS = "autogen-objects"


class Operand(storage.Model):
    """An input or an output."""

    name: str
    presence: Literal["required", "optional", "dynamic", "virtual", "ignore"]
    """A dynamic operand is a list of tensors."""
    dtypes: tuple[str, ...]
    """Without `DT_`. The nth entries of all the operands make one supported combination."""
    formats: tuple[str, ...]
    """Without `FORMAT_`, and likewise."""
    any_dtype: bool
    """Each of its dtypes goes with every combination of the others."""
    any_format: bool
    dtype_follows: str
    """The operand whose dtype it has, if any."""
    value_dependent: bool
    """Tiling or shape inference reads its values."""
    auto_contiguous: bool
    scalar: bool
    scalar_list: bool
    shape_from_kernel: bool = False
    version: int
    """The first version of the generated API that takes it."""


class Attribute(storage.Model):
    name: str
    type: str
    """`bool`, `int`, `float` or `string`, perhaps after `list_`; or `list_list_int`."""
    required: bool
    default: Any
    version: int


class SocConfig(storage.Model):
    inputs: tuple[Operand, ...]
    """On this SoC, these replace the operands of the same name."""
    outputs: tuple[Operand, ...]
    settings: dict[str, str] = Field(default_factory=dict)
    """From `ExtendCfgInfo`, such as `opFile.value`."""


class OpDef(storage.Model):
    type: str
    inputs: tuple[Operand, ...]
    outputs: tuple[Operand, ...]
    attributes: tuple[Attribute, ...]
    socs: dict[str, SocConfig]

    @property
    def snake_name(self) -> str:
        return snake_case(self.type)

    def on(self, soc: str) -> "OpDef":
        """With the operands that this SoC declares in its own way."""
        config = self.socs.get(soc, SocConfig(inputs=(), outputs=()))

        def replaced(general: tuple[Operand, ...], own: tuple[Operand, ...]) -> tuple[Operand, ...]:
            by_name = {one.name: one for one in own}
            return tuple(by_name.get(one.name, one) for one in general)

        inputs, outputs = (
            replaced(self.inputs, config.inputs),
            replaced(self.outputs, config.outputs),
        )
        return self.replace(inputs=inputs, outputs=outputs)


def read_op_defs(builder: Builder, recipe: Recipe, source: Path) -> list[OpDef]:
    """An OpDef is a constructor, so only running it tells what it declares."""
    program = f"op_defs/{source.stem}"
    units = (
        replace(recipe.shared(source, "def"), output=f"{program}.o"),
        Unit(_DESCRIBER, "op_defs/describe.o", (*recipe.flags("def"), "-O0"), shared=True),
    )
    # It may name tiling functions, which it does not call.
    lenient = ("-no-pie", "-Wl,--unresolved-symbols=ignore-all")
    flags = (*lenient, *replace(recipe, own_flags=()).link_flags)
    return list(_described(builder, program, units, flags))


@lru_cache(maxsize=8)  # One build asks for the sake of its API, and again for its kernel.
def _described(
    builder: Builder, program: str, units: tuple[Unit, ...], flags: tuple[str, ...]
) -> list[OpDef]:
    builder.compile(units)
    builder.link(program, units, flags)
    done = capture(Command([builder.folder / program], builder.folder))
    # It is linked anew each time, and would be a third of what a sweep leaves on disk.
    (builder.folder / program).unlink()
    if done.status:
        raise BuildError(f"{done.stderr}error: the OpDef in {units[0].source} could not be read.\n")
    lines = (line for line in done.stdout.split("\n") if line.startswith(_MARK))
    return [OpDef.model_validate(json.loads(line.removeprefix(_MARK))) for line in lines]


@dataclass(frozen=True)
class ApiParameter:
    name: str
    """As upstream's generator spells it."""
    c_type: str
    role: Role
    declared: Operand | Attribute


@dataclass(frozen=True)
class GeneratedApi:
    prefix: str
    op_def: OpDef
    version: int

    @property
    def name(self) -> str:
        return self.prefix + self.op_def.type + (f"V{self.version}" if self.version else "")

    @property
    def header(self) -> str:
        version = f"_v{self.version}" if self.version else ""
        return f"{self.prefix}_{self.op_def.snake_name}{version}.h"

    @property
    def parameters(self) -> list[ApiParameter]:
        """In the order of the C function, without the workspace size and the executor."""
        return [one for one in self._of_any_version() if one.declared.version <= self.version]

    def _of_any_version(self) -> Iterator[ApiParameter]:
        op_def = self.op_def
        # An output with an input's name is that input, changed in place.
        changed = {one.name for one in op_def.inputs} & {one.name for one in op_def.outputs}
        for operand in op_def.inputs:
            name = _camel_case(operand.name)
            if operand.name in changed:
                yield _tensor(operand, f"{name}Ref", "inout")
            else:
                yield _tensor(operand, name, "input")
        for attribute in op_def.attributes:
            if not (c_type := _ATTRIBUTE_TYPES.get(attribute.type)):
                raise BuildError(
                    f"error: no API can pass the attribute {attribute.name} of {op_def.type}.\n"
                )
            suffix = "Optional" if c_type.endswith("*") and not attribute.required else ""
            yield ApiParameter(_camel_case(attribute.name) + suffix, c_type, "attribute", attribute)
        for operand in op_def.outputs:
            if operand.name not in changed:
                name = "out" if len(op_def.outputs) == 1 else f"{_camel_case(operand.name)}Out"
                yield _tensor(operand, name, "output")


def generated_apis(op_def: OpDef, prefix: str = "aclnn") -> list[GeneratedApi]:
    declared: list[Operand | Attribute] = [*op_def.inputs, *op_def.outputs, *op_def.attributes]
    versions = sorted({0, *(one.version for one in declared)})
    return [GeneratedApi(prefix, op_def, version) for version in versions]


def _tensor(operand: Operand, name: str, role: Role) -> ApiParameter:
    if operand.scalar or operand.scalar_list:
        kind = "aclScalar" if operand.scalar else "aclScalarList"
    elif operand.presence == "dynamic":
        kind = "aclTensorList"
    elif operand.value_dependent and operand.dtypes:
        arrays = {"BOOL": "aclBoolArray", "FLOAT": "aclFloatArray"}
        kind = arrays.get(operand.dtypes[0], "aclIntArray")
    else:
        kind = "aclTensor"
    suffix = "Optional" if operand.presence in ("optional", "virtual") else ""
    return ApiParameter(name + suffix, f"const {kind}*", role, operand)


def _camel_case(name: str) -> str:
    camel = re.sub(r"_(.)", lambda found: found[1].upper(), name[:1].lower() + name[1:])
    return re.sub(r"\W", "_", camel)


def generate_apis(builder: Builder, recipe: Recipe, operator: Sources) -> list[Unit]:
    """Each unit's header lies beside its source."""
    units = []
    for definition, kind in operator.generated.items():
        prefix = "aclnnInner" if kind == "aclnn_inner" else "aclnn"
        op_defs = read_op_defs(builder, recipe, definition)
        for api in (api for op_def in op_defs for api in generated_apis(op_def, prefix)):
            header = builder.folder / GENERATED / api.header
            source = header.with_suffix(".cpp")
            _render(header, "api.h", api=api, plans=_plans(api))
            _render(source, "api.cpp", api=api, plans=_plans(api), arguments=_launch(api))
            flags = (*recipe.flags("api"), "-O0")
            units.append(Unit(source, f"{_OBJECTS}/{source.name}.o", flags))
    return units


def generate_stoppers(builder: Builder, symbols: dict[str, str]) -> Unit:
    """Functions of these mangled names, which say that they are missing and end the program."""
    source = builder.folder / GENERATED / "absent.cpp"
    _render(source, "absent.cpp", symbols=symbols)
    unit = Unit(source, f"{_OBJECTS}/absent.cpp.o", ("-fPIC",))
    builder.compile([unit])
    return unit


def _plans(api: GeneratedApi) -> dict[str, str]:
    """The first phases with their parameters. One takes as tensors the values that tiling reads.

    Only handwritten APIs call that one, on top of an inner API.
    """
    plans = {api.name: api.parameters}
    if api.prefix != "aclnn" and any(one.value_dependent for one in api.op_def.inputs):
        inputs = tuple(one.replace(value_dependent=False) for one in api.op_def.inputs)
        plans[f"{api.name}Tensor"] = replace(
            api, op_def=api.op_def.replace(inputs=inputs)
        ).parameters
    return {name: "".join(f"{p.c_type} {p.name}, " for p in each) for name, each in plans.items()}


def _launch(api: GeneratedApi) -> str:
    """The arguments of the launch, in the OpDef's order."""
    given = api.parameters
    written = {one.declared.name: one.name for one in given if one.role in ("output", "inout")}
    names = {
        "OP_INPUT": [one.name for one in given if one.role in ("input", "inout")],
        "OP_OUTPUT": [written[one.name] for one in api.op_def.outputs if one.name in written],
        "OP_ATTR": [one.name for one in given if one.role == "attribute"],
    }
    return ", ".join(f"{macro}({', '.join(each)})" for macro, each in names.items() if each)


def _render(path: Path, template: str, **values: object) -> None:
    from opcov.support import templating  # Few builds need it, and it is slow to import.

    storage.write_atomically(path, templating.render(f"host/{template}.j2", **values))
