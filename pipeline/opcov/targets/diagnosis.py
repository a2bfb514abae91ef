"""Turning a driver's log into a cause and a next step."""

import re
from pathlib import Path

from opcov.records.settings import TargetName
from opcov.support.errors import OpcovError
from opcov.support.logs import log_edges, output_text
from opcov.targets.host.unit_tools import HOW_TO_GET
from opcov.targets.kinds import TRAITS
from opcov.targets.machine import SOURCE_THE_TOOLKIT

_EDGE_BYTES = 1 << 19
_SHOWN_LINES = 12
_HOST_LACKS = "`host` lacks {}. Check the name; if CANN has it, use --target npu or report the gap."
_ON_HOST = [
    *((rf"fatal error: {header}: No such file", hint) for header, hint in HOW_TO_GET.items()),
    (
        rf"fatal error: (?!{'|'.join(HOW_TO_GET)})(\S+): No such file",
        _HOST_LACKS.format("the header {}"),
    ),
    (r"undefined (?:reference to|symbol:) [`'‘]?([^'’\n]+)", _HOST_LACKS.format("the symbol {}")),
    (r"error: .((?:acl|ACL_)\w+). (?:was not declared|does not name)", _HOST_LACKS.format("{}")),
]
_ON_CANN = [
    (
        r"(acl/acl\.h|libascendcl\.so|-lascendcl)\b.*(?:No such|cannot)",
        "{} was not found. " + f"{SOURCE_THE_TOOLKIT}.",
    ),
    (
        r"gitcode\.com|Could not resolve host",
        "build.sh downloads its third-party sources. "
        "Without a network, copy them into third_party/.",
    ),
]
_ANYWHERE = [
    (r"No space left on device", "The disk is full. Free some space, with `opcov prune` too."),
    (r"(\S+): command not found", "Install {}; `opcov doctor` lists what else is missing."),
    (r"soc only support", "build.sh does not know this SoC. Check --soc."),
    (r"Specified ops.*not found", "The checkout has no such operator. Check --op and --repo."),
    (
        r"(?:does not|do not|doesn't) have \w+ examples",
        "The operator has no example. Give --test or --cases.",
    ),
    (
        r"unparsed param",
        "build.sh did not understand its arguments. Is this ops-math 8.5 or newer?",
    ),
    (r"Permission denied", "Something could not be written or run. Check the rights on that path."),
]


def failure_of(cause: str, log: Path, target: TargetName) -> OpcovError:
    text = "\n".join(map(output_text, log_edges(log, _EDGE_BYTES).splitlines()))
    lines = [line[:300] for line in text.splitlines() if line.strip()]
    telling = [
        line for line in lines if re.search(r"(?i)\berror\b ?[:\]]|undefined ref|CMake Error", line)
    ]
    shown = (
        telling[:_SHOWN_LINES] if telling and "CMake Error" not in text else lines[-_SHOWN_LINES:]
    )
    hints = [
        hint.format(*match.groups())
        for pattern, hint in [*(_ON_HOST if TRAITS[target].modelled else _ON_CANN), *_ANYWHERE]
        if (match := re.search(pattern, "\n".join(lines)))
    ]
    evidence = "".join(f"\n  | {line}" for line in shown)
    return OpcovError(cause + evidence, "\n".join([*hints, f"The whole log is {log}."]))
