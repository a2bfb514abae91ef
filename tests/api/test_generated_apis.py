"""APIs that the build generates from an OpDef."""

import shutil

import pytest

from opcov.api.description import load_description
from opcov.api.signatures import op_defs_in
from opcov.cases.builder import build_case
from opcov.records.profiles import Profile
from opcov.support import resources

PROFILE = Profile(name="scale", title="Scale", directory="math/scale")
OP_DEF = """
#include "register/op_def_registry.h"
namespace ops {
struct Scale : OpDef {
  explicit Scale(const char* name) : OpDef(name) {
    for (const char* operand : {"x", "running_sum"}) {
      Input(operand).DataType({ge::DT_FLOAT, ge::DT_BF16}).FormatList({ge::FORMAT_ND});
    }
    Input("sizes").ParamType(OPTIONAL).ValueDepend(OPTIONAL).DataTypeList({ge::DT_INT64});
    Input("bias").ParamType(OPTIONAL).Version(3);
    Output("y").ParamType(DYNAMIC);
    Output("running_sum");
    Attr("max_norm").AttrType(OPTIONAL).Float(0.1);
    Attr("mode").AttrType(OPTIONAL).Version(2).String("a \\"b\\"\\n");
    OpAICoreConfig config;
    config.ExtendCfgInfo("opFile.value", "scale_apt").Input("x").DataType({ge::DT_FLOAT16});
    AICore().AddConfig("ascend950", config).AddConfig("ascend910b");
  }
};
OP_ADD(Scale);
}
"""
HEADER = """aclnnStatus aclnnScaleV2GetWorkspaceSize(const aclTensor* mine, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);"""


@pytest.fixture
def root(tmp_path):
    root = shutil.copytree(resources.SAMPLE, tmp_path / "ops")
    (root / "math/scale/op_host").mkdir(parents=True)
    (root / "math/scale/op_host/scale_def.cpp").write_text(OP_DEF)
    lists = "add_all_modules_sources(OPTYPE scale ACLNNTYPE aclnn)"
    (root / "math/scale/CMakeLists.txt").write_text(lists)
    return root


def add_header(root):
    (root / "math/scale/op_api").mkdir()
    (root / "math/scale/op_api/aclnn_scale_v2.h").write_text(HEADER)


def test_an_op_def_is_one_value(root):
    (op_def,) = op_defs_in(root, [root / "math/scale/op_host/scale_def.cpp"])
    x = op_def.inputs[0]
    assert (x.dtypes, x.formats, x.any_format) == (("FLOAT", "BF16"), ("ND",), True)
    assert [one.default for one in op_def.attributes] == [pytest.approx(0.1), 'a "b"\n']
    assert list(op_def.socs) == ["ascend910b", "ascend950"]
    special = op_def.socs["ascend950"]
    assert (special.inputs[0].dtypes, special.settings) == (
        ("FLOAT16",),
        {"opFile.value": "scale_apt"},
    )


def test_every_version_is_there_and_a_handwritten_one_wins(root):
    add_header(root)
    description = load_description(PROFILE, root)
    apis = description.apis
    assert {name: api.header for name, api in apis.items()} == {
        "aclnnScaleV2": "aclnn_scale_v2.h",
        "aclnnScale": "aclnn_scale.h",
        "aclnnScaleV3": "aclnn_scale_v3.h",
    }
    assert list(apis["aclnnScaleV2"].parameters) == ["mine", "out"]
    assert [(name, one.kind) for name, one in apis["aclnnScaleV3"].parameters.items()] == [
        ("x", "input"),
        ("running_sum", "inout"),
        ("sizes", "int_array"),
        ("bias", "input"),
        ("max_norm", "float"),
        ("mode", "string"),
        ("y_out", "output_list"),
    ]
    args = build_case(description, {"api": "Scale", "shape": [2], "y": [{}]}).args
    assert (args["max_norm"], args["sizes"], "mode" in args) == (pytest.approx(0.1), None, False)


def test_an_op_def_that_does_not_compile_is_the_reason(root):
    add_header(root)
    (root / "math/scale/op_host/scale_def.cpp").write_text("#error unfinished\n")
    with pytest.raises(ValueError, match=r"its OpDef cannot be read .*unfinished"):
        build_case(load_description(PROFILE, root), {"api": "aclnnScale", "shape": [2]})
