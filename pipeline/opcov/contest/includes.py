"""Headers that a submitted test needs, and that an organiser's machine will not have."""

import re
from collections.abc import Iterator

from opcov.contest.report_format import Findings

_NOT_CODE = re.compile(r'"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_DIRECTIVE = re.compile(r'(?m)^[ \t]*#[ \t]*(if|endif|include)[ \t]*(?:"([^"\n]+)")?')
# The toolkit's headers, the operator's own beside its examples, and C's.
_PROVIDED = re.compile(
    r"(acl\w*|opdev|exe_graph|graph|register|runtime|platform|tiling|hccl|toolchain|sys)/.+"
    r"|(\.\./)+(\w+/)*op_(api|host)/.+|acl(nn)?(_\w+)?\.h|securec\.h|[a-z_]+"
    r"|(assert|complex|ctype|dlfcn|errno|fcntl|fenv|float|inttypes|limits|malloc|math|memory"
    r"|pthread|setjmp|signal|std[a-z]+|strings?|time|unistd)\.h"
)


def check_includes(name: str, source: bytes, found: Findings) -> None:
    for header, conditional in _quoted_includes(source.decode("latin-1")):
        if not _PROVIDED.fullmatch(header):
            (found.warnings if conditional else found.problems).append(
                f"{name} includes {header}{' under an #if' * conditional}, which neither the "
                "archive nor the toolkit holds. Paste its contents into the test."
            )


def _quoted_includes(source: str) -> Iterator[tuple[str, bool]]:
    code = _NOT_CODE.sub(lambda found: found[0] if found[0][0] == '"' else " ", source)
    depth = 0
    for directive, header in _DIRECTIVE.findall(code.removeprefix("\xef\xbb\xbf")):
        depth += (directive == "if") - (directive == "endif")
        if header:
            yield header.encode("latin-1").decode(errors="replace"), depth > 0
