"""All that differs between ops-math and its relatives."""

from dataclasses import dataclass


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
    api_test_preload: str | None = None
    why_unmeasurable: str | None = None


FAMILIES = {
    family.name: family
    for family in (
        Family("math", has_primitives=True, api_owner="math/abs"),
        Family("cv"),
        Family(
            "nn",
            api_in_op_host=True,
            has_op_tiling=True,
            enters_subfolders=True,
            tests_by_soc=True,
            api_test_preload="libopapi_math.so",
        ),
        Family(
            "transformer",
            has_op_tiling=True,
            why_unmeasurable="its build.sh puts no counters in a package, even with --cov, and "
            "deletes build/ on every call",
        ),
    )
}
