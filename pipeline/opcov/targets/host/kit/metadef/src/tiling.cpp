// Registers tiling functions and calls them.
#include "acl/src/device.h"
#include "opbase/src/plan.h"
#include "register/op_impl_registry.h"

namespace opcov::host {
namespace {

constexpr size_t kTilingDataCapacity = 8192;

struct TilingEntry {
  gert::OpImplRegister::TilingFunction tiling;
  gert::OpImplRegister::ParseFunction parse;
  void* compileInfo;
  std::once_flag parsed;
  ge::graphStatus parseStatus = ge::GRAPH_SUCCESS;
};

// Filled while libraries load, and only read afterwards.
using TilingRegistry = std::map<std::string, TilingEntry, std::less<>>;

std::vector<gert::Tensor> DescribeForTiling(const std::vector<const aclTensor*>& tensors) {
  std::vector<gert::Tensor> described;
  described.reserve(tensors.size());
  for (const aclTensor* tensor : tensors) {
    const void* constant = tensor->constant.empty() ? nullptr : tensor->constant.data();
    described.push_back({{tensor->layout.type, tensor->format}, {tensor->layout.shape}, constant});
  }
  return described;
}

}  // namespace

aclnnStatus RunTiling(const char* type, const LaunchArguments& arguments, Plan& plan) {
  auto& registry = Immortal<TilingRegistry>();
  const auto found = registry.find(type);
  // Without one, the toolkit's built-in tiling would run, and that is never scored.
  if (found == registry.end()) return ACLNN_SUCCESS;
  TilingEntry& entry = found->second;

  const auto inputs = DescribeForTiling(arguments.inputs);
  const auto outputs = DescribeForTiling(arguments.outputs);
  gert::RuntimeAttrs attrs;
  for (const Attribute& attribute : arguments.attributes) {
    attrs.values.push_back(
        std::visit([](const auto& value) -> const void* { return &value; }, attribute));
  }
  const gert::ComputeNodeInfo node{type,           inputs.data(),  inputs.size(),
                                   outputs.data(), outputs.size(), &attrs};
  fe::PlatFormInfos* platform = &CurrentPlatform();
  const gert::NodeContext common{&node, &platform, &entry.compileInfo};

  std::call_once(entry.parsed, [&] {
    gert::TilingParseContext context{common};
    if (entry.parse != nullptr) entry.parseStatus = entry.parse(&context);
  });
  alignas(8) unsigned char data[kTilingDataCapacity];
  gert::TilingResult result;
  result.data = {data, sizeof data, 0};
  gert::TilingContext context{common, &result};
  if (entry.parseStatus != ge::GRAPH_SUCCESS || entry.tiling(&context) != ge::GRAPH_SUCCESS) {
    return Fail(ACLNN_ERR_INNER_TILING_ERROR, "the tiling of %s failed", type);
  }
  uint64_t bytes = 0;
  for (size_t size : result.workspaces) bytes += size;
  plan.tilingBytes = std::max(plan.tilingBytes, bytes);
  plan.tilingKey = static_cast<int64_t>(result.key);
  return ACLNN_SUCCESS;
}

}  // namespace opcov::host

namespace gert {

OpImplRegister::OpImplRegister(const char* type) : type_(type) {}

OpImplRegister::OpImplRegister(const OpImplRegister& description) : type_(description.type_) {
  if (description.tiling_ == nullptr) return;
  // The vendor loaded first wins.
  auto [entry, isNew] = opcov::host::Immortal<opcov::host::TilingRegistry>().try_emplace(type_);
  if (!isNew) return;
  entry->second.tiling = description.tiling_;
  entry->second.parse = description.parse_;
  entry->second.compileInfo = description.newInfo_ != nullptr ? description.newInfo_() : nullptr;
}

OpImplRegister::~OpImplRegister() = default;

OpImplRegister& OpImplRegister::Tiling(TilingFunction function) {
  tiling_ = function;
  return *this;
}

// Tiling can read every constant input here, declared or not.
OpImplRegister& OpImplRegister::TilingInputsDataDependency(std::initializer_list<int32_t>) {
  return *this;
}

OpImplRegister& OpImplRegister::Parse(ParseFunction function, InfoFactory factory) {
  parse_ = function;
  newInfo_ = factory;
  return *this;
}

const void* RuntimeAttrs::At(size_t index) const {
  return index < values.size() ? values[index] : nullptr;
}

const RuntimeAttrs* NodeContext::GetAttrs() const noexcept { return node->attrs; }

const CompileTimeTensorDesc* NodeContext::GetOutputDesc(size_t index) const noexcept {
  return index < node->outputCount ? &node->outputs[index].desc : nullptr;
}

const void* TilingContext::GetCompileInfo() const noexcept { return *compileInfo; }

const Tensor* TilingContext::GetInputTensor(size_t index) const noexcept {
  return index < node->inputCount ? &node->inputs[index] : nullptr;
}

const StorageShape* TilingContext::GetInputShape(size_t index) const noexcept {
  return index < node->inputCount ? &node->inputs[index].shape : nullptr;
}

const StorageShape* TilingContext::GetOutputShape(size_t index) const noexcept {
  return index < node->outputCount ? &node->outputs[index].shape : nullptr;
}

size_t* TilingContext::GetWorkspaceSizes(size_t count) noexcept {
  result->workspaces.resize(count);
  return result->workspaces.data();
}

}  // namespace gert
