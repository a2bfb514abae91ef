#include "metadef/src/op_host.h"

#include "metadef/src/registry.h"
#include "opbase/src/experiments.h"
#include "opcov/gaps.h"
#include "opcov/node_storage.h"
#include "platform/platform_info.h"
#include "register/op_def.h"

namespace opcov::host {
namespace {

constexpr size_t kMaxWorkspaces = 64;

thread_local bool standInRan = false;

void DescribeSide(NodeStorage::Side& side,
                  const std::vector<std::vector<gert::Tensor*>>& declared) {
  side.declared.clear();
  side.descs.clear();
  side.tensors.clear();
  for (const auto& tensors : declared) {
    side.Declare(tensors.size());
    for (const gert::Tensor* tensor : tensors) {
      side.Describe(side.tensors.size(), *tensor);
      side.tensors.push_back(tensor);
    }
  }
}

// The storage is reused, since a search plans tens of thousands of launches a second.
NodeStorage& Describe(const Node& node) {
  thread_local NodeStorage storage;
  storage.type = storage.name = node.type;
  DescribeSide(storage.inputs, node.inputs);
  DescribeSide(storage.outputs, node.outputs);
  storage.attrs.words.clear();
  storage.attrs.starts.clear();
  for (const AttrValue& value : node.attributes) storage.AppendAttr(value);
  storage.deterministic = storage.deterministicLevel = node.deterministic;
  return storage;
}

gert::TilingResult EmptyResult(size_t capacity) {
  thread_local const auto data = gert::TilingData::CreateCap(kTilingDataCapacity);
  thread_local const auto workspaces = gert::ContinuousVector::Create<size_t>(kMaxWorkspaces);
  gert::TilingResult result;
  result.data = reinterpret_cast<gert::TilingData*>(data.get());
  result.workspaces = reinterpret_cast<gert::ContinuousVector*>(workspaces.get());
  // What the last launch left must not steer this one.
  std::memset(result.data->GetData(), 0, std::min(result.data->GetDataSize(), kTilingDataCapacity));
  std::memset(result.workspaces->MutableData(), 0, kMaxWorkspaces * sizeof(size_t));
  result.data->Init(std::min(capacity, kTilingDataCapacity), result.data->GetData());
  result.workspaces->SetSize(0);
  return result;
}

// The getters are pure, so one that is to fail on request loses its value before the tiling starts.
void WithholdOnRequest(NodeStorage& storage, gert::TilingContext& context) {
  if (FailsOnRequest("GetPlatformInfo")) storage.platform = nullptr;
  if (FailsOnRequest("GetCompileInfo")) storage.compileInfo = nullptr;
  if (FailsOnRequest("GetInputDesc")) storage.node.inputs.count = 0;
  if (FailsOnRequest("GetOutputDesc")) storage.node.outputs.count = 0;
  if (FailsOnRequest("GetInputShape")) context.tensors_.input_size = 0;
  if (FailsOnRequest("GetOutputShape")) context.tensors_.input_size = storage.inputs.tensors.size();
  if (FailsOnRequest("GetAttrs")) storage.node.attrs = nullptr;
  if (FailsOnRequest("GetRawTilingData")) storage.result.data = nullptr;
  if (FailsOnRequest("GetWorkspaceSizes")) storage.result.workspaces = nullptr;
}

// GetCoreNum counts the cores that the kernel runs on, but a generated API always says vector
// cores.
fe::PlatFormInfos& PlatformFor(const Node& node) {
  static fe::PlatFormInfos* const forCube = [] {
    auto* platform = new fe::PlatFormInfos(CurrentPlatform());
    platform->SetCoreNumByCoreType("AiCore");
    return platform;
  }();
  const ops::OpDef* def = node.fromGeneratedApi ? nullptr : FindOpDef(node.type.c_str());
  return def != nullptr && def->usesCube ? *forCube : CurrentPlatform();
}

ge::graphStatus ParseAndTile(RegisteredOperator& known, NodeStorage& storage, size_t capacity) {
  std::call_once(known.parsed, [&] {
    if (known.functions.compile_info_creator == nullptr) return;
    storage.compileInfo = known.compileInfo = known.functions.compile_info_creator();
    storage.json = "{}";
    if (auto parse = known.functions.tiling_parse) known.parseStatus = parse(storage.ForParsing());
  });
  if (known.parseStatus != ge::GRAPH_SUCCESS) return known.parseStatus;
  storage.compileInfo = known.compileInfo;
  storage.result = EmptyResult(capacity);
  gert::TilingContext* context = storage.ForTiling();
  WithholdOnRequest(storage, *context);
  return known.functions.tiling(context);
}

}  // namespace

uint64_t Tiling::WorkspaceBytes() const {
  uint64_t total = 0;
  for (uint64_t bytes : workspaceSizes) total += std::min(bytes, UINT64_MAX - total);
  return total;
}

void NoteStandIn() { standInRan = true; }

Outcome InferShapes(const Node& node) {
  const RegisteredOperator* known = FindOperator(node.type);
  if (known == nullptr || known->functions.infer_shape == nullptr) return Outcome::kNotRegistered;
  NodeStorage& storage = Describe(node);
  // An output that the function leaves alone keeps the shape that it was allocated with.
  storage.outputShapes.clear();
  for (const auto* output : storage.outputs.tensors)
    storage.outputShapes.push_back(output->GetOriginShape());
  const auto before = storage.outputShapes;
  if (known->functions.infer_shape(storage.ForShapes()) != ge::GRAPH_SUCCESS)
    return Outcome::kFailed;
  size_t index = 0;
  for (const auto& tensors : node.outputs) {
    for (gert::Tensor* output : tensors) {
      // One tensor may stand for two outputs, of which the function sets only one.
      const gert::Shape& shape = storage.outputShapes[index];
      if (shape != before[index++]) output->MutableOriginShape() = shape;
      output->MutableStorageShape() = output->GetOriginShape();
    }
  }
  return Outcome::kDone;
}

Outcome Tile(const Node& node, Tiling& tiling, size_t capacity) {
  RegisteredOperator* known = FindOperator(node.type);
  if (known == nullptr || known->functions.tiling == nullptr) return Outcome::kNotRegistered;
  NodeStorage& storage = Describe(node);
  storage.platform = &PlatformFor(node);
  standInRan = false;
  try {
    if (ParseAndTile(*known, storage, capacity) != ge::GRAPH_SUCCESS) return Outcome::kFailed;
  } catch (const NotModelled&) {
    return Outcome::kNotRegistered;
  }
  const gert::TilingResult& result = storage.result;
  tiling = {result.key,
            result.blockDim,
            {},
            {},
            result.scheduleMode,
            result.localMemorySize,
            result.needAtomic,
            standInRan,
            result.structBytes};
  if (result.data != nullptr) {
    if (result.data->GetDataSize() > kTilingDataCapacity) return Outcome::kFailed;
    const auto* bytes = static_cast<const unsigned char*>(result.data->GetData());
    tiling.data.assign(bytes, bytes + result.data->GetDataSize());
  }
  if (result.workspaces != nullptr) {
    const auto* sizes = static_cast<const size_t*>(result.workspaces->GetData());
    tiling.workspaceSizes.assign(sizes, sizes + result.workspaces->GetSize());
  }
  return Outcome::kDone;
}

}  // namespace opcov::host
