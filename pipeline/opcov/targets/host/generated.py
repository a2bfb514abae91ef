"""Sources that the build writes, above all the aclnn APIs that upstream generates from an OpDef."""

from pathlib import Path

from opcov.projects.project import Sources
from opcov.support import storage
from opcov.targets.host.compiling import Builder, Unit
from opcov.targets.host.op_def import GeneratedApi, generated_apis, read_op_defs
from opcov.targets.host.recipe import Recipe

FOLDER = "autogen"
# Each build empties FOLDER, and objects that are kept elsewhere need not be compiled again.
_OBJECTS = "autogen-objects"


def generate_apis(builder: Builder, recipe: Recipe, operator: Sources) -> list[Unit]:
    """Each unit's header lies beside its source."""
    units = []
    for definition, kind in operator.generated.items():
        prefix = "aclnnInner" if kind == "aclnn_inner" else "aclnn"
        op_defs = read_op_defs(builder, recipe, definition)
        for api in (api for op_def in op_defs for api in generated_apis(op_def, prefix)):
            header = builder.folder / FOLDER / api.header
            source = header.with_suffix(".cpp")
            declarations = "".join(f"{one.c_type} {one.name}, " for one in api.parameters)
            _render(header, "api.h", api=api, declarations=declarations)
            _render(source, "api.cpp", api=api, declarations=declarations, arguments=_launch(api))
            flags = (*recipe.flags("api"), "-O0")
            units.append(Unit(source, f"{_OBJECTS}/{source.name}.o", flags))
    return units


def generate_stoppers(builder: Builder, symbols: dict[str, str]) -> Unit:
    """Functions of these mangled names, which say that they are missing and end the program."""
    source = builder.folder / FOLDER / "absent.cpp"
    _render(source, "absent.cpp", symbols=symbols)
    unit = Unit(source, f"{_OBJECTS}/absent.cpp.o", ("-fPIC",))
    builder.compile([unit])
    return unit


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
