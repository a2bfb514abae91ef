"""All that differs between ops-math and its relatives."""

from collections.abc import Mapping
from dataclasses import dataclass, field

_LOGGING = ("LOG_CPP", 'OPS_UTILS_LOG_PACKAGE_TYPE="[Custom]"', "BUILD_OPEN_PROJECT")
_TILING_LOG = (*_LOGGING, 'OPS_UTILS_LOG_SUB_MOD_NAME="OP_TILING"')


@dataclass(frozen=True)
class Family:
    name: str
    """PKG_NAME in the root's CMakeLists.txt."""
    has_primitives: bool = False
    api_owner: str | None = None
    """The first operator to be configured, if its target holds every API object."""
    api_in_op_host: bool = False
    """`add_modules_sources` falls back on op_host/op_api."""
    has_op_tiling: bool = False
    """It also takes op_host/op_tiling, and puts each operator's folders on the include path."""
    enters_subfolders: bool = False
    """The top level adds op_host/ and tests/ itself, not through the operator's own file."""
    tests_by_soc: bool = False
    """Of the subfolders of examples and of every kind of unit test, only the SoC's own runs."""
    implied_tests: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each layer, the folders of tests/ut that `add_all_modules_sources` takes unasked."""
    loose_tiling_tests: bool = True
    """The name of a file of tiling tests may go on after `_tiling`."""
    tests_hold_host_code: bool = False
    """The program of tiling's tests links the operator's objects, and loads no library."""
    has_known_tests: bool = True
    """Its unit tests' framework is laid out like ops-math's."""
    has_groups: bool = False
    """A category's folder may hold several operators in its subfolders."""
    defines: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each layer, the macros that its own headers rely on."""
    api_test_preload: str | None = None
    why_unmeasurable: str | None = None


_AS_OPS_MATH = {"api": ("op_api",), "shape": ("op_host",), "tiling": ("op_host",)}
FAMILIES = {
    family.name: family
    for family in (
        Family("math", has_primitives=True, api_owner="math/abs", implied_tests=_AS_OPS_MATH),
        Family("cv", loose_tiling_tests=False),
        Family(
            "nn",
            api_in_op_host=True,
            has_op_tiling=True,
            enters_subfolders=True,
            tests_by_soc=True,
            implied_tests={**_AS_OPS_MATH, "api": ("op_api", "op_host", "op_host/op_api")},
            loose_tiling_tests=False,
            tests_hold_host_code=True,
            api_test_preload="libopapi_math.so",
        ),
        Family(
            "transformer",
            has_op_tiling=True,
            has_known_tests=False,
            has_groups=True,
            defines={
                "api": ("BUILD_OPEN_PROJECT",),
                "tiling": _TILING_LOG,
                "def": _TILING_LOG,
                "shape": (*_LOGGING, 'OPS_UTILS_LOG_SUB_MOD_NAME="OP_PROTO"'),
            },
            why_unmeasurable="its build.sh puts no counters in a package, even with --cov, and "
            "deletes build/ on every call",
        ),
    )
}


def family_named(name: str) -> Family:
    """vllm-ascend's csrc calls itself transformer. A name that is new is read as ops-math."""
    return FAMILIES.get(name) or Family(name, implied_tests=_AS_OPS_MATH)
