"""What the checkout's unit-test framework offers. It differs a little between repositories."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

Kind = Literal["api", "tiling", "infershape"]
"""Each has a file of its own."""
HEADERS: dict[Kind, str] = {
    "api": "tests/ut/op_api/op_api_ut_common/inc/op_api_ut_common/op_api_ut.h",
    "tiling": "tests/ut/common/tiling_case_executor.h",
    "infershape": "tests/ut/common/infershape_case_executor.h",
}
LAYERS: dict[Kind, Literal["api", "tiling", "shape"]] = {
    "api": "api",
    "tiling": "tiling",
    "infershape": "shape",
}
# One of each architecture, and the 910_93, which some APIs tell from the 910B.
_CHIPS = ("ASCEND910B", "ASCEND950", "ASCEND910_93", "ASCEND310P", "ASCEND910", "ASCEND310B")


@dataclass(frozen=True)
class Framework:
    root: Path

    @property
    def is_there(self) -> bool:
        return any(map(self.has, HEADERS))

    def has(self, kind: Kind) -> bool:
        return (self.root / HEADERS[kind]).is_file()

    @cached_property
    def any_value(self) -> str:
        """The class that holds an attribute."""
        spaces = re.findall(r"(?m)^namespace ([\w:]+) *\{", self._text("common/any_value.h"))
        return "::".join([*spaces, "AnyValue"])

    @cached_property
    def tiling_names_chip(self) -> bool:
        """Whether a tiling test passes the chip's name, or gets it from the build."""
        return "std::string socVersion" in self._text("common/tiling_context_faker.h")

    @property
    def chips(self) -> list[str]:
        """Those that an API test can choose, as `SocVersion` has them."""
        offered = self._platform if "SetPlatformSocVersion" in self._platform else ""
        return [chip for chip in _CHIPS if re.search(rf"\b{chip}\b", offered)]

    @property
    def restores_chip(self) -> bool:
        """Whether its way of choosing a chip lasts only to the end of the test."""
        return "class SocVersionManager" in self._platform

    def choosing(self, chip: str) -> str:
        """The statement that chooses the chip, which is a C++ expression."""
        if self.restores_chip:
            return f"op::SocVersionManager soc({chip});"
        return f"op::SetPlatformSocVersion({chip});"

    @cached_property
    def _platform(self) -> str:
        return self._text("op_api/stub/opdev/platform.h")

    def _text(self, name: str) -> str:
        path = self.root / "tests/ut" / name
        return path.read_text(errors="replace") if path.is_file() else ""
