"""What a run learnt of kernels: which launches ran one, and what the checks found in them."""

import re
from typing import Literal

from opcov.support import storage

FINDING_MARK = "[opcov] finding "
"""Starts a finding's line in a test's output."""
VALUES_MARK = "[opcov] values "
"""Starts the line that says what the golden made of a launch. One of the next three follows."""
MATCH, DIFFER, UNCHECKED = "match the golden", "differ from the golden", "unchecked: "
NO_GOLDEN = "the operator has no golden.py"
Ran = Literal["kernel", "model", "nothing"]
_BEYOND_HOST = re.compile(r"host |opcov |it (needs|includes) |its tiling |kernels are switched")


class Launches(storage.Model):
    """All the launches of one operator type that went the same way."""

    type: str
    ran: Ran
    reason: str = ""
    """Why it was not the kernel."""
    count: int

    @property
    def beyond_host(self) -> bool:
        """Whether the kernel gave no values for want of something in `host`."""
        return self.ran != "kernel" and bool(_BEYOND_HOST.match(self.reason))


class Access(storage.Model):
    file: str | None = None
    """From the checkout's root, if it lies there."""
    line: int | None = None
    core: int | None = None
    call: str = ""
    code: str = ""
    """The text of that line."""

    def without_core(self) -> "Access":
        return Access(file=self.file, line=self.line, code=self.code)

    @property
    def at(self) -> str:
        place = f" at {self.file}:{self.line}" if self.file else ""
        call = f" in {self.call}" if self.call else ""
        return place + call + ("" if self.core is None else f" on core {self.core}")


class Finding(Access):
    kind: str
    kernel: str
    """The operator's type."""
    called: bool = False
    """The kernel is that of an operator which the measured one calls."""
    message: str
    other: Access | None = None
    """For `sync` and `race`, the second access."""
    excuse: str = ""
    """Why it does not fail its case, if that was declared or is no news."""

    @property
    def fails(self) -> bool:
        return not (self.called or self.excuse)

    @property
    def why_harmless(self) -> str:
        return self.excuse or ("it is in a called operator" if self.called else "")

    @property
    def id(self) -> str:
        return storage.digest(self.model_dump_json().encode())[:12]

    @property
    def signature(self) -> str:
        """The same for one fault with other sizes, and after its line has moved."""
        what = (self.file, self.code, self.call) if self.file else re.sub(r"\d+", "", self.message)
        return storage.digest(ascii((self.kind, self.kernel, what)).encode())[:12]

    def __str__(self) -> str:
        other = f" The other access is{self.other.at}." if self.other else ""
        return f"{self.kind}{self.at or f' in {self.kernel}'}: {self.message}.{other}"


class AcceptedFinding(storage.Model):
    """One that the user has declared."""

    case: str
    signature: str
    reason: str
