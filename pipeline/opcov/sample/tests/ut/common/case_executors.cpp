#include <gtest/gtest.h>

#include <cstring>
#include <deque>
#include <map>

#include "base/registry/op_impl_space_registry_v2.h"
#include "infershape_case_executor.h"
#include "op_infer_shape_context_builder.h"
#include "op_tiling_context_builder.h"
#include "platform/platform_infos_def.h"
#include "tiling_case_executor.h"

namespace {

using sample::Node;

constexpr size_t kWorkspaces = 16;

// Owns the tensors to which a context points.
class Tensors {
 public:
  std::vector<gert::Tensor*> Make(const Node::Tensors& described) {
    std::vector<gert::Tensor*> made;
    for (const auto& one : described) {
      const gert::StorageFormat format(one.format, one.format, {});
      void* values = one.isConstant ? one.values : nullptr;
      made.push_back(&owned_.emplace_back(one.shape, format, gert::kOnHost, one.type, values));
    }
    return made;
  }

 private:
  std::deque<gert::Tensor> owned_;
};

template <typename T>
const T& AsAttribute(const T& value) {
  return value;
}

ge::AscendString AsAttribute(const std::string& text) { return text.c_str(); }

template <typename Builder>
void Describe(const Node& node, Tensors& tensors, Builder& builder) {
  builder.OpType(node.opName_.c_str()).OpName(node.opName_.c_str());
  if (node.inputCounts.empty() && node.outputCounts.empty()) {
    builder.IONum(node.inputs.size(), node.outputs.size());
  } else {
    builder.IOInstanceNum(node.inputCounts, node.outputCounts);
  }
  builder.InputTensors(tensors.Make(node.inputs));
  for (const auto& one : node.attributes) {
    std::visit([&](const auto& value) { builder.AppendAttr(AsAttribute(value)); }, one.any.value);
  }
}

void DescribeChip(const gert::TilingContextPara::Chip& chip, fe::PlatFormInfos& platform) {
  std::map<std::string, std::string> soc = {{"ai_core_cnt", std::to_string(chip.cores)},
                                            {"core_type_list", "AICore"}};
  std::map<std::string, std::string> core = {{"ub_size", std::to_string(chip.bufferBytes)}};
  platform.Init();
  platform.SetPlatformRes("SoCInfo", soc);
  platform.SetPlatformRes("AICoreSpec", core);
  platform.SetCoreNumByCoreType("AICore");
}

const gert::OpImplKernelRegistry::OpImplFunctions& FunctionsOf(const Node& node) {
  const auto registry = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry();
  return *registry->GetOpImpl(node.opName_.c_str());
}

ge::graphStatus Tile(const gert::TilingContextPara& para, TilingInfo& info) {
  Tensors tensors;
  fe::PlatFormInfos platform;
  DescribeChip(para.chip, platform);
  const auto workspaces = gert::ContinuousVector::Create<size_t>(kWorkspaces);
  gert::OpTilingContextBuilder builder;
  Describe(para, tensors, builder);
  auto holder = builder.OutputTensors(tensors.Make(para.outputs))
                    .CompileInfo(para.chip.compileInfo)
                    .PlatformInfo(&platform)
                    .TilingDataSize(para.chip.tilingBytes)
                    .Workspace(reinterpret_cast<gert::ContinuousVector*>(workspaces.get()))
                    .Build();
  gert::TilingContext* context = holder.GetContext();
  if (const ge::graphStatus status = FunctionsOf(para).tiling(context)) return status;

  info.tilingKey = context->GetTilingKey();
  info.blockNum = context->GetBlockDim();
  const size_t count = context->GetWorkspaceNum();
  const size_t* sizes = context->GetWorkspaceSizes(count);
  info.workspaceSizes.assign(sizes, sizes + count);
  info.tilingDataSize = context->GetRawTilingData()->GetDataSize();
  info.tilingData = std::make_unique<uint8_t[]>(info.tilingDataSize);
  std::memcpy(info.tilingData.get(), context->GetRawTilingData()->GetData(), info.tilingDataSize);
  return ge::GRAPH_SUCCESS;
}

std::string WordsOf(const TilingInfo& info) {
  std::string text;
  const auto* words = reinterpret_cast<const int64_t*>(info.tilingData.get());
  for (size_t i = 0; i < info.tilingDataSize / sizeof(int64_t); ++i) {
    text += std::to_string(words[i]) + " ";
  }
  return text;
}

}  // namespace

bool ExecuteTiling(const gert::TilingContextPara& para, TilingInfo& info) {
  return Tile(para, info) == ge::GRAPH_SUCCESS;
}

void ExecuteTestCase(const gert::TilingContextPara& para, ge::graphStatus status, uint64_t key,
                     const std::string& words, const std::vector<size_t>& workspaces) {
  TilingInfo info;
  ASSERT_EQ(Tile(para, info), status);
  if (status != ge::GRAPH_SUCCESS) return;
  EXPECT_EQ(static_cast<uint64_t>(info.tilingKey), key);
  EXPECT_EQ(WordsOf(info), words);
  EXPECT_EQ(info.workspaceSizes, std::vector<int64_t>(workspaces.begin(), workspaces.end()));
}

void ExecuteTestCase(gert::InfershapeContextPara& para, ge::graphStatus status,
                     const std::vector<std::vector<int64_t>>& shapes) {
  Tensors tensors;
  gert::OpInferShapeContextBuilder builder;
  Describe(para, tensors, builder);
  for (size_t i = 0; i < para.outputs.size(); ++i) {
    const auto& output = para.outputs[i];
    builder.OutputTensorDesc(i, output.type, output.format, output.format);
  }
  auto holder = builder.Build();
  ASSERT_EQ(FunctionsOf(para).infer_shape(holder.GetContext()), status);
  for (size_t i = 0; i < shapes.size(); ++i) {
    const gert::Shape& shape = *holder.GetContext()->GetOutputShape(i);
    std::vector<int64_t> lengths;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) lengths.push_back(shape[axis]);
    EXPECT_EQ(lengths, shapes[i]) << "output " << i;
  }
}
