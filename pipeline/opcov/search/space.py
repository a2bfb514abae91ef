"""The calls that the search may try: defaults, the source's constants, and a `search.yaml`."""

import math
import re
from collections.abc import Collection, Iterable
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from opcov.api import fields
from opcov.api.description import Api, Description
from opcov.api.dtypes import ALL_DTYPES, DTYPES
from opcov.cases.arguments import FORMATS
from opcov.records.profiles import Profile
from opcov.search.candidates import MAX_ITEMS, RawNumber
from opcov.support import storage
from opcov.support.errors import OpcovError

SPACE_FILE = "search.yaml"
_NUMBERS: tuple[fields.Number, ...] = (
    *(0, 1, 0, 1, -1, 2, 3, 0.5, 0.5, 0.1, -0.5, 1e-5, 2 + 1j, 255, 65520, 1e39, -1e39),
    *(math.inf, -math.inf, math.nan),
)
_COMMON_TYPES = ("float32", "float16", "bfloat16", "int32", "int64")
AXIS_NAME = re.compile(r"(^|_)(dim(ension)?s?\d?|axis|axes|perm)$")
_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?\*/|"(?P<text>(?:\\.|[^"\\\n])*)"'
    r"|(?<![\w.])(?P<product>\d{1,18}[uUlL]*(?:\s*\*\s*\d{1,18}[uUlL]*)*)(?![\w.])",
    re.S,
)

Size = Annotated[int, Field(ge=1, le=2**48)]
Format = Annotated[
    str, PlainValidator(lambda value: fields.choice(value, {n.lower(): n for n in FORMATS}))
]
Values = Annotated[tuple[Annotated[Any, PlainValidator(fields.number)], ...], Field(min_length=1)]


class Space(storage.Record):
    max_rank: int = Field(9, ge=3, le=fields.MAX_RANK)
    max_elements: int = Field(2**32, ge=2**8, le=2**48)
    run_elements: int | None = Field(None, ge=2**8, le=2**27)
    """A case with a larger tensor only plans."""
    sizes: tuple[Size, ...] = ()
    """Lengths at which the operator changes its ways, besides the constants in its source."""
    formats: tuple[Format, ...] = Field(
        ("ND", "NCHW", "NHWC", "NCL", "NCDHW", "NDHWC", "HWCN", "NC1HWC0", "FRACTAL_NZ"),
        min_length=1,
    )
    values: dict[str, Values] = Field(default_factory=dict)
    """For scalars and numeric attributes, by parameter."""

    def encode(self, apis: Collection[Api], sources: Iterable[str], chip: Iterable[int]) -> object:
        """See engine/space.h."""
        # Without rules there is no reference, and a large case would verify no more than a plan.
        documented = any(api.documented for api in apis)
        parameters = [[self._parameter(api, name) for name in api.parameters] for api in apis]
        return self.common(sources, chip, 2**23 if documented else 2**16) | {"apis": parameters}

    def common(
        self, sources: Iterable[str], chip: Iterable[int], run_elements: int
    ) -> dict[str, Any]:
        """What calls and launches share."""
        tokens = [token for source in sources for token in _TOKEN.finditer(source)]
        products = (re.findall(r"\d+", token["product"]) for token in tokens if token["product"])
        constants = {1, *chip, *(math.prod(map(int, factors)) for factors in products)}
        texts = {t["text"] for t in tokens if re.fullmatch(r"\w{1,24}", t["text"] or "", re.A)}
        types = (*_COMMON_TYPES * 2, *DTYPES, *DTYPES, *ALL_DTYPES)
        return {
            "max_rank": min(self.max_rank, MAX_ITEMS),
            "max_elements": self.max_elements,
            "run_elements": self.run_elements or run_elements,
            "constants": [*self.sizes, *sorted(n for n in constants if 0 < n <= self.max_elements)],
            "formats": [FORMATS[name] for name in self.formats],
            "tensor_types": [ALL_DTYPES[name].code for name in types],
            "scalar_types": [dtype.code for dtype in DTYPES.values()],
            "numbers": list(map(RawNumber.of, _NUMBERS)),
            "texts": [list(text.encode()) for text in ("", *sorted(texts))],
        }

    def _parameter(self, api: Api, name: str) -> object:
        parameter = api.parameters[name]
        bits = 31 if re.search(r"\bu?int(32_t)?$", parameter.c_type) else 63
        return {
            "output": parameter.kind.startswith("output"),
            "axis": bool(AXIS_NAME.search(name)) or name in (api.rules.axis or ())[:1],
            "optional": parameter.optional,
            "lowest": 0 if re.search(r"uint|unsigned|size_t", parameter.c_type) else -(2**bits),
            "highest": 2**bits - 1,
            "values": list(map(RawNumber.of, self.usable_values(api, name))),
        }

    def usable_values(self, api: Api, name: str) -> list[fields.Number]:
        whole = api.parameters[name].kind == "int"
        return [n for n in self.values.get(name, ()) if not whole or DTYPES["int64"].holds(n)]


def load_space(profile: Profile, description: Description | None) -> Space:
    """Without the file, an operator has the default space."""
    path = profile.companion(SPACE_FILE)
    if path is None:
        return Space()
    space = storage.validate(Space, storage.read_yaml(path, as_text=True) or {}, str(path))
    if description is None:
        return space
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
        if name in space.values and not space.usable_values(api, name):
            raise OpcovError(f"{path}: values.{name}: needs a whole number.", "Add one.")
    return space
