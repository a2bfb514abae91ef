import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.checkout.cmake_lists import UnpatchableError, map_soc, mapped_directory

CALL = "add_all_modules_sources"
SOC = "ascend910_93"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            f'{CALL}(COMPUTE_UNIT a {SOC} TILING_DIR "arch22" "arch22")',
            f'{CALL}(COMPUTE_UNIT a {SOC} TILING_DIR "arch22" "arch35")',
        ),
        (
            f'set(S "a")\r\nset(D\r\n  "x" # old\r\n)\r\n'
            f"{CALL}(COMPUTE_UNIT ${{S}} TILING_DIR ${{D}})",
            f'set(S "a" "{SOC}")\r\nset(D\r\n  "x"\r\n  "arch35" # old\r\n)\r\n'
            f"{CALL}(COMPUTE_UNIT ${{S}} TILING_DIR ${{D}})",
        ),
        (
            f'set(D "unused")\n{CALL}(TILING_DIR "x;y" COMPUTE_UNIT "a;b" DISABLE_IN_OPP TRUE)',
            f'set(D "unused")\n{CALL}(TILING_DIR "x;y;arch35" COMPUTE_UNIT "a;b;{SOC}" '
            "DISABLE_IN_OPP TRUE)",
        ),
        (
            f"\ufeff{CALL.upper()} (OPTYPE t)\n#[[ {CALL}(x)\n]]\n# {CALL}(y)",
            f"\ufeff{CALL.upper()} (OPTYPE t COMPUTE_UNIT {SOC} TILING_DIR arch35)\n"
            f"#[[ {CALL}(x)\n]]\n# {CALL}(y)",
        ),
    ],
)
def test_only_the_mapping_changes(before, after):
    assert map_soc(before, SOC, "arch35") == after


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("add_modules_sources(OPTYPE t)", "does not call"),
        (f"{CALL}(COMPUTE_UNIT a b TILING_DIR x)", "2 SoCs but 1"),
        (f"set(S a)\nset(S b)\n{CALL}(COMPUTE_UNIT ${{S}} TILING_DIR x)", "exactly one set"),
        (f"set(S a)\nlist(APPEND S b)\n{CALL}(COMPUTE_UNIT ${{S}} TILING_DIR x)", "exactly one"),
        (f"{CALL}(COMPUTE_UNIT a TILING_DIR arch${{N}})", "computed"),
        (f"{CALL}(OPTYPE a)\n{CALL}(OPTYPE b)", "2 times"),
    ],
)
def test_what_cannot_be_understood_is_refused(text, reason):
    with pytest.raises(UnpatchableError, match=reason):
        map_soc(text, SOC, "arch35")


@given(
    mapping=st.dictionaries(
        st.sampled_from([SOC, "ascend910", "ascend910b", "ascend950", "mc62"]),
        st.sampled_from(["arch22", "arch32", "arch35"]),
        min_size=1,
    ),
    quote=st.sampled_from(['"', ""]),
    gap=st.sampled_from([" ", "\n  ", "\r\n\t", " # 注释 arch32\n"]),
    inline=st.booleans(),
)
def test_mapping_is_idempotent_and_leaves_other_socs(mapping, quote, gap, inline):
    socs, folders = (gap.join(quote + w + quote for w in ws) for ws in (mapping, mapping.values()))
    text = f"{CALL}(COMPUTE_UNIT {socs} TILING_DIR {folders})"
    if not inline:
        text = f"set(S {socs})\nset(D {folders})\n{CALL}(COMPUTE_UNIT ${{S}} TILING_DIR ${{D}})"
    patched = map_soc(text, SOC, "arch35")
    assert map_soc(patched, SOC, "arch35") == patched
    for soc, folder in (mapping | {SOC: "arch35"}).items():
        assert mapped_directory(patched, soc) == folder
