// Checks the op_host side of the runtime as an operator and its unit tests use it. Run with the
// name of one part; it prints each broken expectation.
#include <cstdio>
#include <random>

#include "atvoss/broadcast/broadcast_tiling.h"
#include "atvoss/elewise/elewise_tiling.h"
#include "atvoss/reduce/reduce_tiling.h"
#include "base/context_builder/op_tiling_context_builder.h"
#include "base/registry/op_impl_space_registry_v2.h"
#include "graph/operator_reg.h"
#include "metadef/src/op_host.h"
#include "op_host/infershape_broadcast_util.h"
#include "op_host/infershape_reduce_util.h"
#include "opcov/chip.h"
#include "opcov/host.h"
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"
#include "util/const_util.h"
#include "util/fp16.h"
#include "util/math_util.h"

using namespace Ops::Base;
using namespace opcov::host;
using Dims = gert::Shape;
using platform_ascendc::PlatformAscendC;

int broken = 0;
#define EXPECT(...) \
  if (!(__VA_ARGS__)) broken += std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__) > 0

gert::Tensor MakeTensor(const Dims& shape, ge::DataType type = ge::DT_FLOAT, void* data = nullptr) {
  gert::StorageShape both;
  both.MutableOriginShape() = both.MutableStorageShape() = shape;
  return {both, {ge::FORMAT_ND, ge::FORMAT_ND, {}}, gert::kOnHost, type, data};
}

// Runs `tile` as the tiling of a launch.
std::function<ge::graphStatus(gert::TilingContext*)> tile;
int parses = 0;
struct Parsed {
  uint32_t cores;
};
IMPL_OP_OPTILING(Probe)
    .Tiling([](gert::TilingContext* context) { return tile(context); })
    .TilingParse<Parsed>(+[](gert::TilingParseContext* context) {
      context->GetCompiledInfo<Parsed>()->cores = GetAivCoreNum(context);
      ++parses;
      return ge::GRAPH_SUCCESS;
    });
IMPL_OP_INFERSHAPE(Probe).InferShape(InferShape4Reduce);

Outcome TileShapes(const std::vector<Dims>& inputs, const Dims& output) {
  std::deque<gert::Tensor> tensors{MakeTensor(output)};
  Node node{"Probe", {}, {{&tensors[0]}}};
  for (const Dims& shape : inputs)
    node.inputs.push_back({&tensors.emplace_back(MakeTensor(shape))});
  Tiling tiling;
  return Tile(node, tiling);
}

void Launch() {
  int32_t axes[] = {-1, 0};
  auto first = MakeTensor({2}), second = MakeTensor({3}), out = MakeTensor({4}, ge::DT_INT8);
  auto constant = MakeTensor({2}, ge::DT_INT32, axes);
  second.SetView({5}, 7);
  const Node node{
      "Probe",
      {{&first, &second}, {}, {&constant}},
      {{&out}},
      {true, int64_t{-3}, 0.5f, std::string("edge"), std::vector<int64_t>{4, 5},
       std::vector<std::vector<int64_t>>{{1}, {}, {2, 3}}, std::vector<bool>{false, true}}};
  tile = [](gert::TilingContext* context) {
    EXPECT(context->GetCompileInfo<Parsed>()->cores == 48);
    EXPECT(context->GetComputeNodeInputNum() == 3 && context->GetInputShape(3) == nullptr);
    EXPECT(context->GetDynamicInputShape(0, 1)->GetStorageShape() == Dims{3});
    EXPECT(!context->GetDynamicInputShape(0, 2) && !context->GetOptionalInputDesc(1));
    EXPECT(context->GetRequiredInputDesc(2)->GetDataType() == ge::DT_INT32);
    EXPECT(context->GetOutputDesc(0)->GetDataType() == ge::DT_INT8);
    EXPECT(!context->InputIsView(0) && context->GetInputOffset(0) == -1);
    EXPECT(context->GetInputStride(1)->GetStride(0) == 5 && context->GetInputOffset(1) == 7);
    Dims values;
    EXPECT(GetConstIntToShape(context, 2, values) && values == Dims{-1, 0});
    EXPECT(!GetConstIntToShape(context, 0, values));

    const gert::RuntimeAttrs& attrs = *context->GetAttrs();
    EXPECT(*attrs.GetBool(0) && *attrs.GetInt(1) == -3 && *attrs.GetFloat(2) == 0.5f);
    EXPECT(std::string(attrs.GetStr(3)) == "edge" && attrs.GetListInt(4)->GetData()[1] == 5);
    const auto& lists = *attrs.GetListListInt(5);
    EXPECT(lists.GetSize() == 3 && lists.Get(1)->GetSize() == 0 && lists.Get(2)->GetSize() == 2);
    EXPECT(static_cast<const int64_t*>(lists.Get(2)->GetData())[1] == 3);
    EXPECT(attrs.GetAttrPointer<gert::TypedContinuousVector<bool>>(6)->GetData()[1]);
    EXPECT(attrs.GetAttrNum() == 7 && attrs.GetInt(7) == nullptr);

    EXPECT(context->GetWorkspaceSizes(65) == nullptr);
    size_t* sizes = context->GetWorkspaceSizes(2);
    sizes[0] += 10;
    sizes[1] += 20;
    context->SetTilingKey(8);
    context->SetBlockDim(3);
    EXPECT(*context->GetOutputPointer<uint64_t>(0) == 8);
    EXPECT(*context->GetOutputPointer<uint32_t>(1) == 3);
    return context->SetTilingKey(9);
  };
  for (int round = 0; round < 2; ++round) {
    Tiling tiling;
    EXPECT(Tile(node, tiling) == Outcome::kDone && tiling.key == 9 &&
           tiling.WorkspaceBytes() == 30);
  }
  EXPECT(parses == 1 && InferShapes({"Unknown"}) == Outcome::kNotRegistered);

  gert::TensorV2 view({}, {}, gert::kOnHost, ge::DT_FLOAT, nullptr);
  EXPECT(gert::TensorPlacementUtils::IsOnHost(view.GetPlacement()));
  EXPECT(!gert::TensorPlacementUtils::IsOnDevice(view.GetPlacement()));
  view.MutableStride() = {4, 1};
  view.SetOffset(2);
  EXPECT(view.IsView() && view.GetStride().GetStride(0) == 4 && view.GetOffset() == 2);

  size_t total = 0;
  const auto block = gert::Tensor::CreateFollowing(3, ge::DT_INT64, total);
  const auto& following = *reinterpret_cast<gert::Tensor*>(block.get());
  EXPECT(following.GetSize() == 24 && following.GetData<uint8_t>() + 24 == block.get() + total);

  fe::PlatFormInfos chip;
  fe::OptionalInfos options;
  auto& chips = fe::PlatformInfoManager::Instance();
  EXPECT(chips.GetPlatformInfos("Ascend0", chip, options) != 0);
  EXPECT(chips.GetPlatformInfos(CurrentChip().name, chip, options) == 0 && chip.GetCoreNum() == 48);

  EXPECT(dlog_setlevel(0, DLOG_DEBUG, 0) == 0 && !CheckLogLevel(OP, DLOG_DEBUG));
  EXPECT(dlog_setlevel(OP, DLOG_DEBUG, 0) == 0 && CheckLogLevel(OP, DLOG_DEBUG));
  EXPECT(dlog_setlevel(-1, DLOG_INFO, 0) == 0 && dlog_setlevel(OP, 9, 0) != 0);

  auto cube = MakeTensor({2, 3, 4});
  Node reduce{"Probe", {{&cube}, {&constant}}, {{&out}}, {true}};
  EXPECT(InferShapes(reduce) == Outcome::kDone && out.GetStorageShape() == Dims{1, 3, 1});
  reduce.attributes = {false};
  EXPECT(InferShapes(reduce) == Outcome::kDone && out.GetOriginShape() == Dims{3});
  axes[0] = 3;
  EXPECT(InferShapes(reduce) == Outcome::kFailed);
}

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(int16_t, small);
END_TILING_DATA_DEF;
BEGIN_TILING_DATA_DEF(Record)
TILING_DATA_FIELD_DEF(int8_t, flag)
TILING_DATA_FIELD_DEF_ARR(int32_t, 2, pair)
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner)
END_TILING_DATA_DEF

void UnitTest() {
  fe::PlatFormInfos chip;
  auto tensor = MakeTensor({8});
  Parsed parsed{5};
  gert::OpTilingContextBuilder builder;
  builder.OpType("Probe")
      .OpName("probe")
      .IOInstanceNum({0, 1}, {1})
      .AppendAttr(ge::AscendString("x"));
  builder.InputTensors({&tensor}).OutputTensors({&tensor}).PlatformInfo(&chip).TilingDataSize(24);
  EXPECT(builder.Build().GetContext() == nullptr);
  auto holder = builder.CompileInfo(&parsed).Build();
  gert::TilingContext* context = holder.GetContext();
  EXPECT(!context->GetOptionalInputShape(0) && context->GetOptionalInputShape(1));
  EXPECT(context->GetTilingData<char[25]>() == nullptr && context->GetWorkspaceSizes(1) == nullptr);

  Record record;
  int32_t pair[] = {2, 3};
  record.set_flag(1);
  record.set_pair(pair);
  Inner copy = record.inner;
  copy.set_small(4);
  record.SaveToBuffer(context->GetRawTilingData()->GetData(), 24);
  const int32_t saved[] = {1, 2, 3, 0, 4, 0};
  static_assert(sizeof(Inner) == 248 && sizeof(Record) == 552, "as with metadef's macros");
  EXPECT(record.GetDataSize() == 24 &&
         !std::memcmp(context->GetRawTilingData()->GetData(), saved, 24));

  chip.SetPlatformRes("SoCInfo", {{"ai_core_cnt", "20"}, {"vector_core_cnt", "40"}});
  chip.SetPlatformRes("AICoreSpec", {{"ub_size", "1024"}});
  chip.SetPlatformRes("version", {{"Short_SoC_version", "Ascend950"}, {"NpuArch", "3510"}});
  EXPECT(GetAivCoreNum(context) == 20 && GetUbSize(context) == 1024);
  EXPECT(PlatformAscendC(&chip).GetCurNpuArch() == NpuArch::DAV_3510);
  uint64_t bytes = 0;
  PlatformAscendC(&CurrentPlatform()).GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  EXPECT(bytes == 196352);

  const gert::OpImplSpaceRegistryV2 registry;
  EXPECT(registry.GetOpImpl("Probe")->tiling && registry.GetOpImpl("Probe")->infer_shape);
  EXPECT(registry.GetOpImpl("Unknown") == nullptr);
}

void Inference() {
  gert::StorageShape shape{{2, 3}, {6}};
  struct {
    gert::Tensor tensor{{{1}, {1}}, {}, gert::kFollowing, ge::DT_INT64, nullptr};
    int64_t value = -1;
  } axes;
  auto tensor = MakeTensor({});
  EXPECT(static_cast<void*>(&tensor) == &tensor.GetShape());
  tensor.GetShape() = shape;
  auto shapes = gert::OpInferShapeContextBuilder()
                    .OpType("Probe")
                    .OpName("probe")
                    .IONum(2, 1)
                    .InputTensors({&tensor, &axes.tensor})
                    .AppendAttr(false)
                    .Build();
  EXPECT(InferShape4Reduce(shapes.GetContext()) == 0 &&
         *shapes.GetContext()->GetOutputShape(0) == Dims{2});

  reinterpret_cast<KernelRunContext*>(shapes.GetContext())->values[1]->data.pointer = nullptr;
  EXPECT(shapes.GetContext()->GetInputShape(0) && !shapes.GetContext()->GetInputTensor(1));

  gert::TensorRange range(&axes.tensor, &tensor);
  auto ranges = gert::OpInferShapeRangeContextBuilder()
                    .OpType("Probe")
                    .OpName("probe")
                    .IONum(1, 1)
                    .InputTensorsRange({&range})
                    .Build();
  EXPECT(*ranges.GetContext()->GetInputShapeRange(0)->GetMax() == Dims{2, 3});
  EXPECT(ranges.GetContext()->GetOutputShapeRange(0)->GetMin() &&
         !ranges.GetContext()->GetOutputShapeRange(1));

  auto types = gert::OpInferDataTypeContextBuilder()
                   .OpType("Probe")
                   .OpName("probe")
                   .IONum(1, 1)
                   .InputTensorDesc(0, ge::DT_BF16, ge::FORMAT_ND, ge::FORMAT_ND)
                   .Build();
  gert::InferDataTypeContext& context = *types.GetContext();
  EXPECT(context.SetOutputDataType(0, context.GetInputDataType(0)) == 0 &&
         context.GetOutputDataType(0) == ge::DT_BF16);
  EXPECT(context.GetOptionalInputDataType(1) == ge::DT_UNDEFINED);
}

ASCENDC_TPL_ARGS_DECL(Probe, ASCENDC_TPL_BOOL_DECL(flag, 0, 1), ASCENDC_TPL_DTYPE_DECL(type, 3, 27),
                      ASCENDC_TPL_UINT_DECL(listed, 2, ASCENDC_TPL_UI_LIST, 7, 5, 9),
                      ASCENDC_TPL_UINT_DECL(mixed, 4, ASCENDC_TPL_UI_MIX, 2, 1, 3, 10, 11, 20));

void Keys() {
  EXPECT(GET_TPL_TILING_KEY(1, 27, 9, 2) == (1 | 27 << 1 | 2 << 9 | 1 << 11));
  EXPECT(GET_TPL_TILING_KEY(0, 0, 7, 11) == 4 << 11 && GET_TPL_TILING_KEY(0, 0, 7, 20) == 5 << 11);
  EXPECT(GET_TPL_TILING_KEY(0, 3, 6, 1) == UINT64_MAX &&
         GET_TPL_TILING_KEY(0, 3, 7, 4) == UINT64_MAX);
  const KeyField wide{40, KeyField::kList, {0}};
  EXPECT(EncodeTilingKey({{wide, wide}}, {0, 0}) == UINT64_MAX);
}

namespace ops {
struct Declared : OpDef {
  explicit Declared(const char* type) : OpDef(type) {
    Input("x").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
    Output("y").Follow("x");
    Input("x").AutoContiguous();
    Attr("axes").AttrType(OPTIONAL).ListInt({1});
    SetInferShape(InferShape4Elewise).AICore().AddConfig("ascend950");
  }
};
OP_ADD(Declared);
}  // namespace ops

void Declarations() {
  const ops::OpDef& def = *FindOpDef("Declared");
  EXPECT(def.inputs.size() == 1 && def.inputs[0].option == ops::DYNAMIC &&
         def.inputs[0].autoContiguous);
  EXPECT(def.outputs[0].typeFollows == "x" && def.aiCore.configs.count("ascend950") == 1);
  EXPECT(!def.attributes[0].required &&
         def.attributes[0].value == AttrValue(std::vector<int64_t>{1}));
  auto in = MakeTensor({6}), out = MakeTensor({});
  EXPECT(InferShapes({"Declared", {{&in}}, {{&out}}}) == Outcome::kDone && out.GetShapeSize() == 6);
}

void Helpers() {
  EXPECT(abs(-1.5f) == 1.5f);
  const Dims unknown{-1, 1, -1}, known{4, 3, 1, 5}, anyRank{-2}, other{2, 1, 1};
  Dims merged;
  EXPECT(BroadcastShape(&unknown, &known, &merged) && merged == known);
  EXPECT(BroadcastShape(&known, &anyRank, &merged) && IsUnknownRank(merged));
  EXPECT(!BroadcastShape(&known, &other, &merged) && merged == known);
  EXPECT(ge::GetSizeInBytes(3, ge::DT_INT4) == 2 &&
         ge::GetSizeInBytes(INT64_MAX, ge::DT_FLOAT) == -1);
  EXPECT(ge::FORMAT_NCL == 47 && ToString(ge::FORMAT_FRACTAL_NZ) == "FRACTAL_NZ");
  EXPECT(fp16_t(1.5f).val == 0x3E00 && fp16_t(uint16_t{0x3C00}) == 1.0f &&
         bfloat16(2).value == 0x4000);
  char text[4] = "abc";
  EXPECT(memcpy_s(text, 4, "12345", 5) != EOK && text[0] == 0 &&
         sprintf_s(text, 4, "%d", 1234) == -1);

  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    const int64_t length = random() % 500 + 1;
    const int32_t parts = random() % 70 + 1;
    SplitResult split;
    EXPECT(SplitIntoEqualByParts(length, parts, split) && split.splitCount <= parts);
    EXPECT((split.splitCount - 1) * split.splitFactor + split.splitTailFactor == length);
    EXPECT(LastPow2(length) <= uint64_t(length) && LastPow2(length) * 2 > uint64_t(length));
  }
}

void StandIn() {
  tile = [](gert::TilingContext* context) { return BroadcastBaseTiling<void>(context).DoTiling(); };
  EXPECT(TileShapes({{2, 1}, {3}}, {2, 3}) == Outcome::kDone);
  EXPECT(TileShapes({{2, 2}, {3}}, {2, 3}) == Outcome::kFailed);
  tile = [](gert::TilingContext* context) {
    return ElewiseBaseTiling(context).DoTiling32B<void>();
  };
  EXPECT(TileShapes({{2, 3}, {}}, {2, 3}) == Outcome::kDone);
  EXPECT(TileShapes({{0}}, {0}) == Outcome::kFailed);
  tile = [](gert::TilingContext* context) {
    ReduceOpInputParam input;
    ReduceTilingKey key;
    EXPECT(ReduceOpTmpl::GetInputParam(context, input, 0) == 0 &&
           input.dimStrides == std::vector<int64_t>{3, 1});
    input.axes = {2};
    return Tiling4ReduceOp(context, input, key);
  };
  EXPECT(TileShapes({{2, 3}}, {2}) == Outcome::kFailed);

  std::vector<std::vector<int64_t>> dims, strides;
  EXPECT(DimensionCollapse({{2, 3, 1, 1}, {1, 4}}, {2, 3, 1, 4}, dims, strides) == 0);
  EXPECT(dims == decltype(dims){{6, 1}, {1, 4}, {6, 4}} &&
         strides == decltype(dims){{1, 0}, {0, 1}, {4, 1}});
}

void Failures() {
  std::string missing;
  tile = [&](gert::TilingContext* context) {
    const std::pair<const char*, const void*> answers[] = {
        {"GetPlatformInfo", context->GetPlatformInfo()},
        {"GetCompileInfo", context->GetCompileInfo()},
        {"GetInputDesc", context->GetInputDesc(0)},
        {"GetOutputDesc", context->GetOutputDesc(0)},
        {"GetOutputShape", context->GetOutputShape(0)},
        {"GetInputShape", context->GetInputShape(0)},
        {"GetAttrs", context->GetAttrs()},
        {"GetRawTilingData", context->GetRawTilingData()},
        {"GetWorkspaceSizes", context->GetWorkspaceSizes(1)}};
    for (const auto& [getter, answer] : answers) {
      if (answer == nullptr) missing = getter;
    }
    return ge::GRAPH_SUCCESS;
  };
  for (int call = 1; call <= 9; ++call) {
    opcovHostFailCall(call);
    EXPECT(TileShapes({{8}}, {8}) == Outcome::kDone && missing == opcovHostFailedCall());
  }
}

void MissingQuery() {
  tile = [](gert::TilingContext*) {
    uint32_t most = 0, least = 0;
    AscendC::GetTanhMaxMinTmpSize(ge::Shape({8}), 4, false, most, least);
    EXPECT(!"the tiling went on");
    return ge::GRAPH_SUCCESS;
  };
  EXPECT(TileShapes({{8}}, {8}) == Outcome::kNotRegistered);
}

void ReportChip() {
  using platform_ascendc::CoreMemType;
  const PlatformAscendC chip(&CurrentPlatform());
  std::printf("cores %u %u %u\nbytes", chip.GetCoreNum(), chip.GetCoreNumAiv(),
              chip.GetCoreNumAic());
  for (auto memory :
       {CoreMemType::UB, CoreMemType::L1, CoreMemType::L2, CoreMemType::FB, CoreMemType::HBM}) {
    uint64_t bytes = 0;
    chip.GetCoreMemSize(memory, bytes);
    std::printf(" %lu", bytes);
  }
  std::string types;
  CurrentPlatform().GetPlatformRes("AICoreintrinsicDtypeMap", "Intrinsic_fix_pipe_l0c2out", types);
  uint32_t buffers = 0, extra = 0;
  AscendC::GetPowerTmpBufferFactorSize(true, false, false, 4, buffers, extra);
  std::printf("\nfixpipe %s\npower %u %u\n", types.c_str(), buffers, extra);
}

namespace ge {
REG_OP(Window)
    .INPUT(x, TensorType({DT_FLOAT, DT_INT32}))
    .OPTIONAL_INPUT(bias, TensorType::ALL())
    .DYNAMIC_OUTPUT(parts, "T")
    .OUTPUT(y, "T")
    .ATTR(sizes, ListInt, {2, 3})
    .REQUIRED_ATTR(mode, String)
    .OP_END_FACTORY_REG(Window)
}

void GraphNode() {
  ge::op::Window node;
  const ge::TensorDesc desc(ge::Shape({4, 5}), ge::FORMAT_NCHW, ge::DT_INT32);
  EXPECT(node.GetOpType() == "Window" && node.GetInputsSize() == 1 && node.GetOutputsSize() == 1);
  EXPECT(node.GetInputDesc(1).GetDataType() == ge::DT_UNDEFINED);
  EXPECT(node.UpdateInputDesc("absent", desc) == ge::GRAPH_FAILED);
  EXPECT(ge::Operator(node).UpdateInputDesc("bias", desc) == ge::GRAPH_SUCCESS);
  EXPECT(node.GetInputsSize() == 2 && node.GetInputDesc(1).GetShape().GetDim(1) == 5);
  EXPECT(node.create_dynamic_output_parts(2).UpdateOutputDesc("parts1", desc) == 0);
  EXPECT(node.GetOutputDesc(2).GetFormat() == ge::FORMAT_NCHW);

  using Types = std::map<std::string, std::string>;
  EXPECT((node.GetAllAttrNamesAndTypes() == Types{{"sizes", "VT_LIST_INT"}}));
  std::vector<int64_t> sizes;
  std::string mode;
  EXPECT(node.GetAttr("sizes", sizes) == 0 && sizes.size() == 2 && sizes[1] == 3);
  EXPECT(node.GetAttr("mode", mode) != 0 && node.GetAttr("sizes", mode) != 0);
  EXPECT(node.SetAttr("mode", "same").GetAttr("mode", mode) == 0 && mode == "same");
}

int main(int, char** argv) {
  const std::map<std::string, void (*)()> parts{
      {"launch", Launch},   {"unit-test", UnitTest}, {"inference", Inference},
      {"keys", Keys},       {"failures", Failures},  {"declarations", Declarations},
      {"helpers", Helpers}, {"stand-in", StandIn},   {"unsupported", MissingQuery},
      {"chip", ReportChip}, {"graph", GraphNode}};
  parts.at(argv[1])();
  return broken != 0;
}
