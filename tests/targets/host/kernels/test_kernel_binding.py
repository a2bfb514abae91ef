"""Which file, settings, dtypes and keys a kernel gets. The real preprocessor reads the keys."""

import itertools
import json

import pytest

from opcov.projects.ops_math.repository import Repository
from opcov.targets.host.compiling import Builder
from opcov.targets.host.kernels import binding
from opcov.targets.host.kernels.binding import TensorType
from opcov.targets.host.kernels.survey import UnreadableError
from opcov.targets.host.kernels.tiling_data import TilingStructs
from opcov.targets.host.kernels.variants import Variants
from opcov.targets.host.op_def import OpDef, Operand, SocConfig
from opcov.targets.host.target import host_compiler

SOC = "ascend910b"
TEMPLATE = """#include "ascendc/host_api/tiling/template_argument.h"
#define WIDE 0x3UL
ASCENDC_TPL_ARGS_DECL(Two,
    ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_FLOAT16, ASCENDC_TPL_INPUT(0)),
    ASCENDC_TPL_UINT_DECL(tile, WIDE, ASCENDC_TPL_UI_MIX, 2, 1, 2, 10, 11, 1 << 6),
    ASCENDC_TPL_BOOL_DECL(tail, false, true),);
ASCENDC_TPL_SEL(
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT, C_DT_FLOAT16),
        ASCENDC_TPL_BOOL_SEL(tail, 1), ASCENDC_TPL_UINT_SEL(tile, ASCENDC_TPL_UI_RANGE, 1, 10, 11)),
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_MIX_AIC_1_2),
        ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT16), ASCENDC_TPL_BOOL_SEL(tail, 0, 1),
        ASCENDC_TPL_UINT_SEL(tile, ASCENDC_TPL_UI_LIST, 64)));
"""


def operand(name, *dtypes, formats=("ND",), follows=""):
    flags = ("any_dtype", "any_format", "value_dependent", "auto_contiguous", "scalar")
    return Operand(
        **dict.fromkeys((*flags, "scalar_list"), False),
        name=name,
        presence="required",
        dtypes=dtypes,
        formats=formats,
        dtype_follows=follows,
        version=0,
    )


@pytest.fixture
def bind(tmp_path):
    folder = tmp_path / "math/two/op_kernel"
    (folder / "arch22").mkdir(parents=True)

    def bind(text="", *, cmake="", settings=None, listed=None):
        for name in ("two_xy.cpp", "named.cpp", "arch22/own.cpp"):
            (folder / name).write_text(text)
        (folder.parent / "CMakeLists.txt").write_text(cmake)
        if listed:
            (tmp_path / binding.CONFIG).parent.mkdir(parents=True)
            (tmp_path / binding.CONFIG).write_text(json.dumps([{"name": "TwoXY", **listed}]))
        op_def = OpDef(
            type="TwoXY",
            inputs=(
                operand("x", "FLOAT", "FLOAT16", "FLOAT16", formats=("ND", "ND", "NCHW")),
                operand("index", "INT32", "INT64", "INT64"),
            ),
            outputs=(operand("x", follows="x"),),
            attributes=(),
            socs={SOC: SocConfig(inputs=(), outputs=(), settings=settings or {})},
        )
        sources = Repository(tmp_path).sources("math/two", SOC)
        return binding.bind(op_def, sources, tmp_path, SOC)

    return bind


@pytest.fixture
def variants(bind, tmp_path):
    def variants(text):
        builder = Builder(host_compiler(), tmp_path / "made", {})
        return Variants(builder, bind(text), TilingStructs(None, ""), tmp_path / "links", False)

    return variants


def test_cmake_names_the_file_before_the_op_def_does(bind):
    named = {"opFile.value": "named"}
    call = "add_kernel_sources(KERNEL_SRC arch22/own.cpp COMPUTE_UNITS {} AUTO_SYNC FALSE)"
    assert (bind().source.name, bind().entry, bind().auto_sync) == ("two_xy.cpp", "two_xy", True)
    assert bind(settings=named, cmake=call.format("ascend950")).source.name == "named.cpp"
    own = bind(settings=named, cmake=call.format(SOC))
    assert (own.source.name, own.auto_sync) == ("own.cpp", False)


def test_the_checkouts_table_gives_settings_for_each_soc(bind):
    options = {SOC: ["-mllvm -x=1", "-DFAST=2"], "ascend950": ["-DOTHER"]}
    kernel = bind(listed={"auto_sync": {SOC: False}, "compile_options": options, "impl_mode": ""})
    assert (kernel.auto_sync, kernel.defines) == (False, ("-DFAST=2",))


def test_an_absent_operand_gets_the_dtype_of_the_combination_that_fits(bind):
    kernel, half = bind(), TensorType("FLOAT16", "NCHW")
    assert kernel.combination([half]) == (half, ("INT64", "ND"), ("FLOAT16", "ND"))
    assert kernel.combination([TensorType("FLOAT16", "NHWC")])[0] == ("FLOAT16", "ND")
    assert kernel.combination([half, TensorType("INT32", "ND")]) is None


def test_exactly_the_selected_template_keys_have_a_kernel(variants):
    made = variants(TEMPLATE)
    survey = made.survey(made.kernel.combination([TensorType("FLOAT16", "ND")]))
    tiles, float16 = [1, 2, 10, 11, 64], 1
    expected = {
        float16 | tiles.index(tile) << 8 | tail << 11: (("FLOAT16", tile, tail), tile == 64)
        for tile, tail in itertools.product(tiles, (0, 1))
        if tile == 64 or (tile >= 10 and tail)
    }
    found = {key: survey.instance(key) for key in range(1 << 13)}
    assert {key: (one.arguments, one.cube) for key, one in found.items() if one} == expected
    assert survey.first_key() in expected


def test_a_declaration_that_is_no_number_is_named(variants):
    made = variants(TEMPLATE.replace("1 << 6", "kLargest"))
    with pytest.raises(UnreadableError, match="kLargest"):
        made.survey(made.kernel.combination())


@pytest.mark.parametrize(
    ("body", "keys", "compiles"),
    [
        ("", [0], 1),
        ("if (TILING_KEY_IS(3) || TILING_KEY_LIST(5UL, 7)) return;", [3, 5, 7], 1),
        ("if constexpr (TILING_KEY_IS(3) || TILING_KEY_IS(5)) return;", [3, 5], 2),
    ],
)
def test_plain_keys_are_compiled_apart_only_if_they_must_be_constant(
    variants, body, keys, compiles
):
    text = "void two_xy(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR) { DTYPE_X_REF x; %s }"
    made = variants(text % body)
    combination = made.kernel.combination()
    instances = {key: made.survey(combination).instance(key) for key in range(9)}
    units = {key: made.unit(combination, key, one) for key, one in instances.items() if one}
    assert (list(units), len(set(units.values()))) == (keys, compiles)
    made.builder.compile([units[keys[0]]])
