"""An operator's `search.yaml`: the calls that the search may try."""

from typing import Annotated, Any

from pydantic import Field, PlainValidator

from opcov.cases import fields
from opcov.cases.api import Api, Description
from opcov.cases.arguments import FORMATS
from opcov.cases.builder import build_case
from opcov.cases.dtypes import DTYPES
from opcov.cases.model import Argument, Case, Scalar
from opcov.records.profiles import Profile
from opcov.support import storage
from opcov.support.errors import OpcovError

SPACE_FILE = "search.yaml"
_USUAL_VALUES: tuple[fields.Number, ...] = (0, 1, -1, 2, 0.5)
_FIRST_SHAPE = [4, 6]

Size = Annotated[int, Field(ge=1, le=2**48)]
Format = Annotated[
    str, PlainValidator(lambda value: fields.choice(value, {n.lower(): n for n in FORMATS}))
]
Values = Annotated[tuple[Annotated[Any, PlainValidator(fields.number)], ...], Field(min_length=1)]


class Space(storage.Record):
    max_rank: int = Field(9, ge=3, le=fields.MAX_RANK)
    max_elements: int = Field(2**32, ge=2**8, le=2**48)
    run_elements: int = Field(2**23, ge=2**8, le=2**27)
    """A case with a larger tensor only plans."""
    sizes: tuple[Size, ...] = ()
    """Lengths at which the operator is known to change its ways."""
    formats: tuple[Format, ...] = Field(("ND",), min_length=1)
    values: dict[str, Values] = Field(default_factory=dict)
    """For scalars and numeric attributes, by parameter."""

    def choices(self, api: Api, name: str) -> list[Argument]:
        """What a parameter can be. For a tensor, its dtypes."""
        kind = api.parameters[name].kind
        numbers = self.values.get(name, _USUAL_VALUES)
        if kind == "scalar":
            return [
                Scalar(number, dtype.name)
                for dtype in DTYPES.values()
                for number in numbers
                if dtype.holds(number)
            ]
        if kind == "bool":
            return [False, True]
        if kind == "float":
            return [float(number.real) for number in numbers]
        if kind != "int":
            return list(DTYPES)
        if is_axis(api, name) and name not in self.values:
            return list(range(-self.max_rank - 1, self.max_rank + 1))
        return [int(number.real) for number in numbers if DTYPES["int64"].holds(number)]


def is_axis(api: Api, name: str) -> bool:
    return bool(api.rules.axis and api.rules.axis[0] == name)


def load_space(profile: Profile, description: Description) -> Space:
    """Without the file, an operator has the default space."""
    path = profile.companion(SPACE_FILE)
    if path is None:
        return Space()
    space = storage.validate(Space, storage.read_yaml(path, as_text=True) or {}, str(path))
    numeric = [
        (api, name)
        for api in description.apis.values()
        for name in api.named("scalar", "int", "float")
    ]
    names = sorted({name for _, name in numeric})
    for name in space.values:
        if name not in names:
            raise OpcovError(
                f"{path}: values: `{name}` is no scalar or numeric parameter.",
                f"Choose from: {', '.join(names) or 'none, for this operator'}.",
            )
    for api, name in numeric:
        if not space.choices(api, name):
            raise OpcovError(f"{path}: values.{name}: needs a whole number.", "Add one.")
    return space


def first_cases(description: Description, space: Space) -> list[Case]:
    """One plain call of each API, for mutation to start from."""
    cases = []
    for name, api in description.apis.items():
        dtypes = api.parameters[api.inputs[0]].dtypes
        written: dict[str, Any] = {"api": name, "shape": _FIRST_SHAPE, "status": 0, "plan": True}
        written |= {"dtype": dtypes[0]} if dtypes else {}
        for key in api.named("scalar", "int", "float", "bool"):
            if api.parameters[key].default is None:
                choice = space.choices(api, key)[0]
                written[key] = choice.value if isinstance(choice, Scalar) else choice
        cases.append(build_case(description, written))
    return cases
