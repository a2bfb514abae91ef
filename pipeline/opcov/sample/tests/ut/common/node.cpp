#include "node.h"

#include <deque>
#include <string>

#include "base/registry/op_impl_space_registry_v2.h"
#include "op_infer_shape_context_builder.h"
#include "op_tiling_context_builder.h"
#include "platform/platform_infos_def.h"

namespace sample {
namespace {

constexpr size_t kTilingBytes = 4096;
constexpr size_t kWorkspaces = 16;

gert::OpImplSpaceRegistryV2 registry;

// Owns the tensors to which a context points.
class Tensors {
 public:
  std::vector<gert::Tensor*> Make(const std::vector<Operand>& operands) {
    std::vector<gert::Tensor*> made;
    for (const Operand& operand : operands) {
      gert::StorageShape shape;
      for (int64_t length : operand.shape) {
        shape.MutableOriginShape().AppendDim(length);
        shape.MutableStorageShape().AppendDim(length);
      }
      const gert::StorageFormat format(ge::FORMAT_ND, ge::FORMAT_ND, {});
      made.push_back(
          &owned_.emplace_back(shape, format, gert::kOnHost, operand.type, operand.constant));
    }
    return made;
  }

 private:
  std::deque<gert::Tensor> owned_;
};

template <typename Builder>
void Describe(const Node& node, Tensors& tensors, Builder& builder) {
  builder.OpType(node.type).OpName(node.type).IONum(node.inputs.size(), node.outputs.size());
  builder.InputTensors(tensors.Make(node.inputs));
  for (const auto& attribute : node.attributes) {
    std::visit([&](const auto& value) { builder.AppendAttr(value); }, attribute);
  }
}

}  // namespace

bool LoadOperators(const char* program) {
  std::string library = program;
  library.replace(library.rfind('/') + 1, std::string::npos, "libophost_math_ut.so");
  const gert::OppSoDesc libraries({ge::AscendString(library.c_str())}, "sample");
  return registry.AddSoToRegistry(libraries) == ge::GRAPH_SUCCESS;
}

std::optional<Tiling> Tile(const Node& node, const void* chip) {
  Tensors tensors;
  fe::PlatFormInfos platform;
  platform.Init();
  const auto workspaces = gert::ContinuousVector::Create<size_t>(kWorkspaces);
  gert::OpTilingContextBuilder builder;
  Describe(node, tensors, builder);
  auto holder = builder.OutputTensors(tensors.Make(node.outputs))
                    .CompileInfo(chip)
                    .PlatformInfo(&platform)
                    .TilingDataSize(kTilingBytes)
                    .Workspace(reinterpret_cast<gert::ContinuousVector*>(workspaces.get()))
                    .Build();
  gert::TilingContext* context = holder.GetContext();
  if (registry.GetOpImpl(node.type)->tiling(context) != ge::GRAPH_SUCCESS) return {};
  return Tiling{context->GetTilingKey(), context->GetBlockDim()};
}

std::optional<Dims> InferFirstOutput(const Node& node) {
  Tensors tensors;
  gert::OpInferShapeContextBuilder builder;
  Describe(node, tensors, builder);
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    builder.OutputTensorDesc(i, node.outputs[i].type, ge::FORMAT_ND, ge::FORMAT_ND);
  }
  auto holder = builder.Build();
  if (registry.GetOpImpl(node.type)->infer_shape(holder.GetContext()) != ge::GRAPH_SUCCESS)
    return {};
  const gert::Shape& shape = *holder.GetContext()->GetOutputShape(0);
  Dims dims;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) dims.push_back(shape[axis]);
  return dims;
}

}  // namespace sample
