"""Operators that opcov has never heard of, built from their own files."""

import re
import shutil

import pytest

from opcov.support import resources
from opcov.support.errors import OpcovError
from opcov.targets.host.devkit import checked_devkit
from opcov.targets.host.opbase import find_opbase
from opcov.targets.host.target import HostTarget

FOR_950 = ("--soc=ascend950", "--ops=probe")
RUN = ("--run_example", "probe", "eager", "cust", "--soc=ascend950")
TENSOR = """
#include "acl/acl.h"
#include "aclnnop/aclnn_probe.h"
int64_t sizes[] = {2, 3};
aclTensor* Tensor(aclDataType type = ACL_FLOAT) {
  return aclCreateTensor(sizes, 2, type, nullptr, 0, ACL_FORMAT_ND, sizes, 2, nullptr);
}
uint64_t bytes;
aclOpExecutor* plan;
"""
GENERATED = {
    "CMakeLists.txt": "add_all_modules_sources(OPTYPE probe ACLNNTYPE aclnn DEPENDENCIES min_max)",
    "op_host/probe_def.cpp": """
#include "register/op_def_registry.h"
namespace ops {
struct Probe : OpDef {
  explicit Probe(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("axes").ValueDepend(REQUIRED).DataType({ge::DT_INT64}).Format({ge::FORMAT_ND});
    Input("mask").ParamType(OPTIONAL).Version(3).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("limit").AttrType(OPTIONAL).Version(2).Int(7);
    Attr("scale").Float();
    Attr("pads").AttrType(OPTIONAL).Version(3).ListInt({4, 5, 6});
    AICore().AddConfig("ascend950");
  }
};
OP_ADD(Probe);
}""",
    "op_host/probe_tiling.cpp": """
#include "atvoss/elewise/elewise_tiling.h"
#include "register/op_impl_registry.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
  const auto& attrs = *context->GetAttrs();
  __builtin_printf("limit %ld, %zu pads, mask %d\\n", *attrs.GetInt(0),
                   attrs.GetListInt(2)->GetSize(), context->GetOptionalInputDesc(2) != nullptr);
  __builtin_printf("scale %g, same %d\\n", *attrs.GetFloat(1),
                   Ops::Base::IsSameElewiseShape(gert::Shape({2}), gert::Shape({3})));
  return context->SetBlockDim(1);
}
IMPL_OP_OPTILING(Probe).Tiling(Tile);""",
    "examples/test_aclnn_probe.cpp": TENSOR
    + """#include "aclnn/opdev/fp16_t.h"
#include "aclnnop/aclnn_probe_v2.h"
#include "aclnnop/aclnn_probe_v3.h"
int main() {
  const aclIntArray* axes = aclCreateIntArray(sizes, 1);
  aclnnProbeV2GetWorkspaceSize(Tensor(), axes, 8, op::fp16_t(0.5f), &bytes, &plan);
  aclnnProbeV3GetWorkspaceSize(Tensor(), axes, Tensor(), 9, 0.5, axes, &bytes, &plan);
  if (aclnnProbeGetWorkspaceSize(Tensor(ACL_INT8), axes, 1.5, &bytes, &plan) == 0) return 9;
  return aclnnProbeGetWorkspaceSize(Tensor(), axes, 2.5, &bytes, &plan) != 0;
}""",
}
OPBASE = {
    "pkg_inc/op_common/log/log.h": "#error the runtime's macros decide the totals",
    "pkg_inc/op_common/atvoss/elewise/elewise_tiling.h": """
#include "log/log.h"
#include "register/op_impl_registry.h"
namespace Ops::Base { int IsSameElewiseShape(const gert::Shape&, const gert::Shape&); }""",
    "src/op_common/atvoss/elewise/tiler.cpp": """
#include "op_common/atvoss/elewise/elewise_tiling.h"
int Ops::Base::IsSameElewiseShape(const gert::Shape&, const gert::Shape&) { return 77; }""",
}
LIBRARY_TILING = """
#include "register/op_impl_registry.h"
#include "tiling/tiling_api.h"
#include "toolchain/slog.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
  optiling::SoftMaxTiling plan;
  uint32_t most, least;
  AscendC::SoftMaxTilingFunc(6, plan);
  AscendC::GetSinMaxMinTmpSize(ge::Shape({8}), 4, false, most, least);
  __builtin_printf("rows %u, sine %u, plain %zu\\n", plan.get_srcM(), most, sizeof(SoftMaxTiling));
  dlog_error(OP, "through slog %d", 5);
  return context->SetBlockDim(1);
}
IMPL_OP_OPTILING(Probe).Tiling(Tile);"""
DEVKIT = {
    "include/utils/tiling/platform/platform_ascendc.h": """
#ifndef PLATFORM_ASCENDC_H
#error the runtime describes the chip
#endif""",
    "include/adv_api/activation/softmax_tilingdata.h": """
#include "register/tilingdata_base.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(SoftMaxTiling)
TILING_DATA_FIELD_DEF(uint32_t, srcM);
TILING_DATA_FIELD_DEF_ARR(uint16_t, 4, spare);
END_TILING_DATA_DEF;
}""",
    "include/adv_api/tiling_api.h": """
#include "../utils/tiling/platform/platform_ascendc.h"
#include "activation/softmax_tilingdata.h"
#include "graph/tensor.h"
#include "kernel_tiling/kernel_tiling.h"
namespace AscendC {
void SoftMaxTilingFunc(uint32_t rows, optiling::SoftMaxTiling& plan);
void GetSinMaxMinTmpSize(const ge::Shape&, uint32_t, bool, uint32_t&, uint32_t&);
extern int logInstance;
}""",
    "impl/adv_api/detail/host_log.cpp": "namespace AscendC {\nint logInstance = 69;\n}",
    "impl/adv_api/tiling/unused.cpp": "#error nothing needs it",
    "impl/adv_api/tiling/activation/softmax.cpp": """
#include "adv_api/tiling_api.h"
#include "dlog_pub.h"
namespace AscendC {
void SoftMaxTilingFunc(uint32_t rows, optiling::SoftMaxTiling& plan) {
  const auto* chip = platform_ascendc::PlatformAscendCManager::GetInstance();
  DlogRecord(logInstance, DLOG_WARN, "registers of %u", chip->GetVecRegLen());
  plan.set_srcM(rows);
}
}""",
    "impl/adv_api/tiling/math/sin.cpp": """
#include "adv_api/tiling_api.h"
void AscendC::GetSinMaxMinTmpSize(const ge::Shape&, uint32_t, bool, uint32_t& most, uint32_t&) {
  most = 77;
}""",
}
CALLER = {
    "CMakeLists.txt": "add_modules_sources(DIR ${CMAKE_CURRENT_SOURCE_DIR})",
    "op_api/aclnn_probe.h": '#include "aclnn/aclnn_base.h"\nint Rank(const aclTensor*, bool);',
    "op_api/aclnn_probe.cpp": """
#include "math/min_max/op_api/min_max.h"
#include "opdev/make_op_executor.h"
namespace l0op {
int Elsewhere(int);
const aclTensor* UnsqueezeNd(const aclTensor*, int64_t, aclOpExecutor*);  // The toolkit's.
}
int Rank(const aclTensor* x, bool elsewhere) {
  if (elsewhere) return l0op::Elsewhere(1);
  auto plan = CREATE_EXECUTOR();
  const int64_t axis = 0;
  x = l0op::UnsqueezeNd(x, axis, plan.get());
  const aclIntArray* dims = plan->AllocIntArray(&axis, 1);
  return l0op::MinMax(x, dims, false, plan.get()).first->GetViewShape().GetDimNum();
}""",
    "examples/test_aclnn_probe.cpp": TENSOR
    + 'int main() { __builtin_printf("rank %d\\n", Rank(Tensor(), false)); Rank(nullptr, true); }',
}
# As in ops-nn, where operators reach into one another and into libraries of the toolkit.
ENTANGLED = {
    "CMakeLists.txt": "set(PKG_NAME nn)\n",
    "cmake/func.cmake": "target_compile_definitions(x PRIVATE NN_ENABLE_DLOPEN_LEGACY)",
    "norm/common/op_host/CMakeLists.txt": "add_modules_sources(DIR ${CMAKE_CURRENT_SOURCE_DIR})",
    "norm/common/op_host/all_infershape.cpp": """
#include "register/op_impl_registry.h"
static ge::graphStatus Infer(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = {100};
  return ge::GRAPH_SUCCESS;
}
IMPL_OP_INFERSHAPE(Widen).InferShape(Infer);""",
    "norm/other/CMakeLists.txt": "add_modules_sources(DIR ${CMAKE_CURRENT_SOURCE_DIR})",
    "norm/other/op_api/aclnn_other.cpp": 'extern "C" int Shared(int n) { return n + 1; }',
    "norm/probe/CMakeLists.txt": "add_modules_sources(DIR ${CMAKE_CURRENT_SOURCE_DIR})",
    "norm/probe/op_api/aclnn_probe.cpp": """
#include "opdev/fp16_t.h"
#include "opdev/make_op_executor.h"
#include "opdev/platform.h"
extern "C" int Shared(int);
OP_TYPE_REGISTER(Widen);
int64_t Widened() {
  auto plan = CREATE_EXECUTOR();
  aclOpExecutor* executor = plan.get();
  aclTensor* x = plan->AllocHostTensor({2}, op::DataType::DT_INT16);
  x->SetData(1, 5.75f, op::DataType::DT_INT16);
  aclTensor* y = plan->AllocTensor(op::DataType::DT_INT16, ge::FORMAT_ND, ge::FORMAT_ND);
  INFER_SHAPE(Widen, OP_INPUT(x), OP_OUTPUT(y, y));
  return y->GetViewShape().GetDim(0) + static_cast<int16_t*>(x->GetData())[1];
}
float Probe() {
  __builtin_printf("widened %ld\\n", Widened());
  op::fp16_t sum = 2048.0f;
  sum += Shared(op::GetCurrentPlatformInfo().GetPlatformInfos()->GetCoreNum() == 0);
  return sum;
}""",
    "norm/probe/op_host/probe_tiling.cpp": """
#include "atvoss/broadcast/broadcast_tiling.h"
#include "atvoss/util/placeholder.h"
#include "graph/operator_reg.h"
#include "tiling/tiling_api.h"
namespace Ops::Base::Placeholder {
template <class T, class Kind = InAttr<>> struct Extra : Holder<T, Kind, 20> {};
template <class T> struct IsInHolder<Extra<T>> {};
}
const gert::Shape& One() { return Ops::Base::g_vec_1_shape; }
namespace ge {
REG_OP(Probe).INPUT(x, TensorType({DT_FLOAT})).ATTR(n, Int, 1).OP_END_FACTORY_REG(Probe)
}
#ifdef NN_ENABLE_DLOPEN_LEGACY
const char* Legacy() { return "libophost_comm_legacy.so"; }
#endif""",
    "norm/probe/examples/test_aclnn_probe.cpp": """
float Probe();
int main() { __builtin_printf("sum %g\\n", Probe()); }""",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_measure_in_an_operators_folder_needs_nothing_and_leaves_nothing(opcov, tmp_path):
    tree = shutil.copytree(resources.SAMPLE, tmp_path / "tree")
    before = set(tree.rglob("*"))
    result = opcov(tree / "math/min_max", "measure", "--json", "--artifacts", tmp_path / "out").json
    assert (result["operator"], result["soc"]) == ("min_max", "ascend950")
    assert [result["tests"][key] for key in ("passed", "failed", "unverified")] == [2, 0, 1]
    assert len(result["files"]) == 4
    assert all(file["lines"]["hit"] for file in result["files"])
    assert set(tree.rglob("*")) == before


def test_a_generated_api_reaches_tiling_with_the_stand_in_and_with_opbase(bench, tmp_path):
    write(bench.source / "math/probe", GENERATED)
    bench.package(*FOR_950)
    bench.install()
    output = bench.driver(*RUN)
    assert "scale 2.5, same 0" in output
    by_version = ["limit 8, 3 pads, mask 0", "limit 9, 1 pads, mask 1", "limit 7, 3 pads, mask 0"]
    assert [line for line in output.splitlines() if line.startswith("limit")] == by_version
    assert "tiling keys are not the NPU's" in bench.target.remarks()[0]
    assert bench.target.options() == {}
    assert (
        "build/dependent-ops/math/min_max/CMakeFiles/ophost_math_tiling_obj.dir"
        "/__/probe/op_host/probe_tiling.cpp.gcda"
    ) in bench.built(".gcda")

    write(bench.source / "third_party/opbase", OPBASE)
    bench.target = HostTarget(bench.work, bench.source, jobs=2)
    bench.package(*FOR_950)
    bench.install()
    assert "scale 2.5, same 77" in bench.driver(*RUN)
    assert bench.target.remarks() == []
    assert list(bench.target.options()) == ["opbase"]
    with pytest.raises(OpcovError, match="root of a checkout of opbase"):
        find_opbase(bench.source, tmp_path)


def test_a_dependency_may_hold_all_of_an_operators_tiling(bench):
    own = dict(GENERATED)
    own["CMakeLists.txt"] = own["CMakeLists.txt"].replace("min_max", "family")
    family = {
        "CMakeLists.txt": "add_all_modules_sources(OPTYPE family ACLNNTYPE aclnn_exclude)",
        "op_host/family_tiling.cpp": own.pop("op_host/probe_tiling.cpp"),
    }
    write(bench.source / "math/probe", own)
    write(bench.source / "math/family", family)
    bench.package(*FOR_950)
    bench.install()
    assert "scale 2.5" in bench.driver(*RUN)


def test_a_source_that_a_dependency_lists_too_is_linked_once(bench):
    own = dict(GENERATED)
    own["CMakeLists.txt"] = own["CMakeLists.txt"].replace("min_max", "family") + (
        "\ntarget_sources(${OPHOST_NAME}_tiling_obj PRIVATE ../family/op_host/family_tiling.cpp)"
    )
    family = {
        "CMakeLists.txt": "add_all_modules_sources(OPTYPE family ACLNNTYPE aclnn_exclude)",
        "op_host/family_tiling.cpp": "int Shared() { return 1; }\n",
    }
    write(bench.source / "math/probe", own)
    write(bench.source / "math/family", family)
    assert bench.package(*FOR_950).count("family_tiling.cpp.o") == 1


def test_an_opdef_may_leave_its_operands_to_each_chip(bench):
    own = {name: GENERATED[name] for name in ("CMakeLists.txt", "op_host/probe_def.cpp")}
    own["op_host/probe_def.cpp"] = re.sub(
        r"(?m)^ +(In|Out|Attr).*", "", own["op_host/probe_def.cpp"]
    )
    write(bench.source / "math/probe", own)
    assert "aclnn_probe.cpp.o" in bench.package(*FOR_950)


def test_a_sibling_runs_a_called_operator_and_stops_at_what_it_lacks(bench):
    write(bench.source, {"CMakeLists.txt": "set(PKG_NAME nn)\n"})
    write(bench.source / "norm/probe", CALLER)
    bench.package(*FOR_950)
    assert "host lacks l0op::Elsewhere." in bench.target.remarks()[0]
    assert len(bench.built(".gcno")) == 1
    (installer,) = bench.work.glob("build_out/cann-ops-nn-custom_*.run")
    bench.run(installer, "--force")
    output = bench.driver(*RUN, expect=2)
    assert "tiling key 101" in output
    assert "rank 2" in output
    assert "supply the symbol l0op::Elsewhere(int)" in output


def test_a_sibling_is_built_with_its_own_macros_and_told_what_host_lacks(bench):
    write(bench.source, ENTANGLED)
    bench.package(*FOR_950)
    (legacy,) = bench.target.remarks()
    assert "libophost_comm_legacy.so" in legacy
    (installer,) = bench.work.glob("build_out/cann-ops-nn-custom_*.run")
    bench.run(installer)
    assert "widened 105\nsum 2048\n" in bench.driver(*RUN)


def test_an_api_may_include_both_log_headers_where_its_checkout_allows_that(bench):
    api = bench.operator / "op_api/cumsum.cpp"
    both = '#include "opdev/op_log.h"\n#include "log/log.h"\nvoid Log() { OP_LOGE(161002, "a"); }\n'
    api.write_text(both + api.read_text())
    assert "GetOpInfo(int)" in bench.package(expect=1)
    write(bench.source, {"cmake/func.cmake": "target_compile_options(x -DOP_LOG_LIBOPAPI_ONLY)"})
    bench.package()


def test_a_devkit_supplies_the_tiling_library_and_its_absence_is_explained(bench, tmp_path):
    probe = write(bench.source / "math/probe", GENERATED)
    write(probe, {"op_host/probe_tiling.cpp": LIBRARY_TILING})
    bench.package(*FOR_950)
    (remark,) = bench.target.remarks()
    assert "git clone" in remark
    assert "--devkit" in remark
    bench.install()
    assert "not modelled: AscendC::SoftMaxTilingFunc" in bench.driver(*RUN)

    devkit = write(tmp_path / "asc-devkit", DEVKIT)
    bench.target = HostTarget(bench.work, bench.source, jobs=2, devkit=devkit)
    assert "unused.cpp" not in bench.package(*FOR_950)
    assert bench.target.remarks() == []
    bench.install()
    output = bench.driver(*RUN, ASCEND_SLOG_PRINT_TO_STDOUT=1)
    assert "rows 6, sine 77, plain 12" in output
    assert "[WARNING] OP(host): registers of 256" in output
    assert re.search(r"\[ERROR\] OP\(host\): \[.*probe_tiling.cpp:\d+\]through slog 5", output)
    assert not [name for name in bench.built(".gcno") if "softmax" in name]

    before = bench.target.options()["devkit"]
    write(devkit, {"impl/adv_api/tiling/unused.cpp": "// Edited"})
    assert bench.target.options()["devkit"] != before
    with pytest.raises(OpcovError, match="not the root of a checkout of asc-devkit"):
        checked_devkit(devkit / "impl")
