// Checks the API layer from an operator's side. It prints each broken expectation.
#include <cstdio>
#include <cstring>
#include <random>
#include <thread>

#include "acl/acl.h"
#include "acl/src/device.h"
#include "api_operator.h"
#include "contract.h"
#include "kernels/src/launch.h"
#include "opcov/host.h"
#include "opcov/op_def_call.h"
#include "opdev/framework_op.h"

namespace l0op {
const aclTensor* Add(const aclTensor*, const aclTensor*, aclOpExecutor*);
const aclTensor* Reshape(const aclTensor*, const op::Shape&, aclOpExecutor*);
const aclTensor* Transpose(const aclTensor*, const aclIntArray*, aclOpExecutor*);
const aclTensor* UnsqueezeNd(const aclTensor*, int64_t, aclOpExecutor*);
const aclTensor* ReduceSumOp(const aclTensor*, const aclIntArray*, bool, aclOpExecutor*);
const aclTensor* TransData(const aclTensor*, op::Format, int64_t, aclOpExecutor*);
}  // namespace l0op

void* Allocate(size_t bytes) {
  void* data = nullptr;
  EXPECT(aclrtMalloc(&data, bytes + 1, ACL_MEM_MALLOC_HUGE_FIRST) == 0);
  return data;
}

aclTensor* Vector(int64_t length, aclDataType type = ACL_FLOAT, int64_t stride = 1,
                  aclFormat format = ACL_FORMAT_ND) {
  const int64_t stored = length * stride;
  return aclCreateTensor(&length, 1, type, &stride, 0, format, &stored, 1, Allocate(stored * 8));
}

bool ErrorsMention(const char* text) {
  const char* errors = aclGetRecentErrMsg();
  return errors != nullptr && std::strstr(errors, text) != nullptr;
}

struct Call {
  explicit Call(aclDataType type = ACL_FLOAT)
      : members{Vector(3, type), Vector(4, type)},
        head(Vector(2, type)),
        tail(Vector(5, ACL_FLOAT16, 2)) {}
  int Plan() {
    return aclnnHalvesGetWorkspaceSize(aclCreateTensorList(members, 2), aclCreateIntArray(&cut, 1),
                                       mode, head, tail, &size, &executor);
  }
  int Run() { return CommonOpExecutorRun(Allocate(size), size, executor, nullptr); }

  const aclTensor* members[2];
  aclTensor *head, *tail;
  int64_t cut = 2;
  const char* mode = "plain";
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
};

void Arguments() {
  Call call;
  EXPECT(call.Plan() == 0 && call.size >= 1000);
  EXPECT(seen.mode == "plain" && seen.marks == std::vector<int64_t>{2} && seen.scale == 0.5);
  // Only a plan that has run is cached, and only for the same list and string.
  EXPECT(call.Plan() == 0 && seen.tilings == 2 && call.Run() == 0);
  EXPECT(call.Plan() == 0 && seen.tilings == 2);
  call.mode = "other";
  EXPECT(call.Plan() == 0 && seen.tilings == 3);
  delete call.executor;
  EXPECT(call.Run() == ACLNN_ERR_PARAM_INVALID);
  call.mode = "plain";
  call.members[1] = Vector(5);
  EXPECT(call.Plan() == ACLNN_ERR_INNER_NULLPTR &&
         ErrorsMention("[6], but the output has shape [5]"));
}

void Refusals() {
  Call beyond, untileable, undeclared(ACL_INT8);
  beyond.cut = 8;
  EXPECT(beyond.Plan() == ACLNN_ERR_INNER && opcovHostLastGap() == nullptr);
  untileable.mode = "untileable";
  EXPECT(untileable.Plan() == 0 && untileable.Run() == ACLNN_ERR_INNER);
  EXPECT(undeclared.Plan() == 0 && seen.tilings == 2 && opcovHostLastGap() != nullptr);
  auto plan = CREATE_EXECUTOR();
  aclOpExecutor* executor = plan.get();
  EXPECT(ADD_TO_LAUNCHER_LIST_AICORE(Halves, OP_INPUT(beyond.head, nullptr)) == ACLNN_ERR_INNER);
  EXPECT(ErrorsMention("no kernel whose cut is null") && seen.tilings == 2);
  EXPECT(INFER_SHAPE(Unheard, OP_INPUT(beyond.head), OP_OUTPUT(beyond.tail)) == ACLNN_ERR_INNER);
  EXPECT(std::strstr(opcovHostLastGap(), "Unheard") != nullptr);

  const auto product = [&](op::Shape left, op::Shape right, bool turnLeft, bool turnRight) {
    aclTensor* a = executor->AllocTensor(left, op::DataType::DT_FLOAT);
    aclTensor* b = executor->AllocTensor(right, op::DataType::DT_FLOAT);
    aclTensor* c = executor->AllocTensor(op::Shape(), op::DataType::DT_FLOAT);
    INFER_SHAPE(BatchMatMulV2, OP_INPUT(a, b), OP_OUTPUT(c), OP_ATTR(turnLeft, turnRight));
    return c->GetViewShape();
  };
  EXPECT((product({7, 1, 2, 3}, {5, 3, 4}, false, false) == op::Shape{7, 5, 2, 4}));
  EXPECT((product({3, 2}, {4, 3}, true, true) == op::Shape{2, 4}));
  EXPECT(product({2, 3}, {3, 4}, false, true) == op::Shape());
}

aclTensor* Doubled(const aclTensor* tensor, aclTensor* out) {
  auto plan = CREATE_EXECUTOR();
  aclOpExecutor* executor;
  l0op::ViewCopy(l0op::Add(tensor, tensor, plan.get()), out, plan.get());
  plan.ReleaseTo(&executor);
  EXPECT(CommonOpExecutorRun(nullptr, 0, executor, nullptr) == 0);
  return out;
}

void Unmodelled() {
  Call call;
  std::printf("launch");
  EXPECT(call.Plan() == 0 && call.Run() == 0 && aclrtSynchronizeStream(nullptr) == 0);
  const auto tail = [&](size_t index) { return Download<uint16_t>(call.tail->GetData(), index); };
  EXPECT(tail(0) == 0x5A5A && tail(1) == 0x7B7B && tail(8) == 0x5A5A);
  EXPECT(opcovHostNotModelled(call.members[0]->GetData(), 12) == nullptr);

  std::puts("derive");
  aclTensor* sum = Doubled(call.head, Vector(2));
  EXPECT(opcovHostNotModelled(sum->GetData(), 8) == std::string("Halves"));

  std::puts("overwrite");
  const float values[] = {1, 2};
  aclrtMemcpy(call.head->GetData(), 8, values, 4, ACL_MEMCPY_HOST_TO_DEVICE);
  EXPECT(!opcovHostNotModelled(call.head->GetData(), 4) &&
         opcovHostNotModelled(call.head->GetData(), 5));
  aclrtMemcpy(call.head->GetData(), 8, values, 8, ACL_MEMCPY_HOST_TO_DEVICE);
  EXPECT(Download<float>(Doubled(call.head, sum)->GetData(), 1) == 4);
  EXPECT(opcovHostNotModelled(sum->GetData(), 8) == nullptr);
}

void Failures() {
  std::string failed;
  for (int64_t number = 1; number < 20; ++number) {
    if (number > 6 && number <= 15)
      continue;  // Tiling's getters, which this tiling does not check.
    opcovHostFailCall(number);
    Call call;
    const bool succeeded = call.Plan() == 0 && call.Run() == 0;
    EXPECT(succeeded == (opcovHostFailedCall() == nullptr));
    if (!succeeded) failed.append(opcovHostFailedCall()).append(" ");
  }
  EXPECT(failed ==
         "CREATE_EXECUTOR ConvertToTensor AllocTensor AllocTensor INFER_SHAPE "
         "ADD_TO_LAUNCHER_LIST_AICORE Cast ViewCopy ViewCopy ");
  EXPECT(opcovHostFallibleCalls() == 18);
}

void Poses() {
  const op::PlatformInfo& chip = op::GetCurrentPlatformInfo();
  for (size_t index = 0; opcovHostPose(index) != nullptr; ++index)
    EXPECT(opcovHostPoseAs(opcovHostPose(index)));
  EXPECT(opcovHostPoseAs("ascend910") && chip.GetCurNpuArch() == NpuArch::DAV_1001);
  EXPECT(!opcovHostPoseAs("nonsense") && chip.GetSocVersion() == op::SocVersion::ASCEND910);
  EXPECT(Call().Plan() == 0 && seen.tilings == 0);
  EXPECT(opcovHostPoseAs(nullptr) && chip.GetCurNpuArch() == NpuArch::DAV_3510);
}

int PlanGenerated(Call& call, const aclTensor* tail, uint64_t cuts = 1) {
  const aclIntArray* cut = aclCreateIntArray(&call.cut, cuts);
  auto* arguments = GetOpArgContext(OP_INPUT(aclCreateTensorList(call.members, 2), cut),
                                    OP_OUTPUT(call.head, tail), OP_ATTR(call.mode, cut, 0.25));
  return opcov::host::PlanFromOpDef("aclnnHalves", "Halves", 0, arguments, &call.size,
                                    &call.executor);
}

void Generated() {
  Call call;
  const auto plan = [&](auto... arguments) { return PlanGenerated(call, arguments...); };
  EXPECT(plan(Vector(5)) == 0 && call.size == 1000 && seen.scale == 0.25 && call.Run() == 0);
  EXPECT(seen.cutHasData && plan(Vector(5), 0) == 0 && !seen.cutHasData);
  EXPECT(plan(nullptr) == ACLNN_ERR_PARAM_NULLPTR && ErrorsMention("tail is null"));
  EXPECT(plan(Vector(5, ACL_INT32)) == ACLNN_ERR_PARAM_INVALID);
  EXPECT(plan(Vector(5, ACL_FLOAT, 1, ACL_FORMAT_FRACTAL_NZ)) == ACLNN_ERR_PARAM_INVALID);
  EXPECT(plan(Vector(5, ACL_FLOAT, 1, ACL_FORMAT_NCHW)) == 0 && seen.format == ge::FORMAT_ND);
  call.mode = "untileable";
  EXPECT(plan(Vector(0)) == ACLNN_ERR_INNER_TILING_ERROR);
  call.head = Vector(0);
  EXPECT(plan(Vector(0)) == 0 && call.size == 0 && call.Run() == 0);
  static_assert(sizeof(gert::Shape) == 248 && sizeof(gert::StorageShape) == 536);
}

void OtherChip() {
  Call call;
  EXPECT(PlanGenerated(call, Vector(5)) == ACLNN_ERR_INNER_FIND_KERNEL_ERROR);
  EXPECT(ErrorsMention("no AddConfig for ascend910b") && seen.tilings == 0);
}

// The build marks Halves as a cube kernel.
void Cores() {
  Call call;
  EXPECT(call.Plan() == 0 && seen.cores == 32);
  EXPECT(PlanGenerated(call, Vector(5)) == 0 && seen.cores == 64);
}

void Record() {
  Call call;
  call.mode = "a \"b\"\n";
  EXPECT(PlanGenerated(call, Vector(5)) == 0);
}

void Blocks() {
  opcovHostSetCache(0);
  for (uint32_t count : {0, 1, 65535, 65536}) {
    blocks = count;
    Call call;
    EXPECT(call.Plan() == 0 && (call.Run() == 0) == (count == 1 || count == 65535));
  }
  EXPECT(ErrorsMention("asks for 65536 blocks"));
}

void NoApi() {
  using namespace opcov::host;
  const auto floats = [](void* data) {
    return Parameter{{Operand::Dense(ge::DT_FLOAT, {2}, data)}};
  };
  void *in = Allocate(8), *out = Allocate(8);
  Upload(in, {1, 2});
  EXPECT(
      Execute({"Axpy", Route::kAiCore, {floats(in), floats(in)}, {floats(out)}, {0.5f}}, nullptr));
  EXPECT(Download<float>(out, 1) == 3);

  int32_t cut = 1;
  const Parameter where{{Operand::Dense(ge::DT_INT32, {1}, &cut, ge::FORMAT_ND, gert::kOnHost)}};
  Launch halves{"Halves",
                Route::kAiCore,
                {floats(in), where, {}},
                {floats(in), floats(out)},
                {std::string("plain"), std::vector<int64_t>{4}, 2.0f}};
  EXPECT(Tile(halves) == Outcome::kDone && seen.marks[0] == 4 && halves.tiling->blockDim == 3);
  char* workspace = static_cast<char*>(Allocate(halves.tiling->WorkspaceBytes()));
  PlaceWorkspaces(halves, workspace);
  EXPECT(halves.workspaces == (std::vector<void*>{workspace, workspace + 600}));
  EXPECT(CanStart(halves) && Execute(halves, nullptr) && opcovHostNotModelled(out, 8));
}

void Contexts() {
  const auto status = [] {
    void* data;
    aclrtStream stream;
    const aclError allocated = aclrtMalloc(&data, 1, ACL_MEM_MALLOC_HUGE_FIRST);
    EXPECT(aclrtCreateStream(&stream) == allocated && aclrtSynchronizeDevice() == allocated);
    return allocated;
  };
  aclrtContext context;
  EXPECT(aclrtGetCurrentContext(&context) == 0 && status() == 0);
  std::thread([&] {
    EXPECT(status() == 107002 && ErrorsMention("aclrtSetDevice"));
    EXPECT(aclrtSetCurrentContext(context) == 0 && status() == 0);
  }).join();
  EXPECT(aclrtSetDevice(0) == 0 && aclrtResetDevice(0) == 0 && status() == 0);
  EXPECT(aclrtResetDevice(0) == 0 && status() == 107002);
  EXPECT(aclrtCreateContext(&context, 1) == 0 && status() == 0);
  EXPECT(aclrtDestroyContext(context) == 0 && status() == 107002);
}

// After any writes and reads, the unwritten parts are exactly the bytes that hold garbage.
void Written() {
  constexpr size_t kBytes = 200;
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    char* data = static_cast<char*>(Allocate(kBytes));
    std::string expected(kBytes, 0x7B), read = expected, reported(kBytes, 1);
    for (int step = 0; step < 8; ++step) {
      const size_t start = random() % kBytes, size = random() % (kBytes - start) / 3;
      const bool writes = random() % 2;
      if (writes) expected.replace(start, size, size, 1);
      EXPECT((writes ? aclrtMemset(data + start, size, 1, size)
                     : aclrtMemcpy(&read[0], size, data + start, size, ACL_MEMCPY_DEFAULT)) == 0);
    }
    for (auto [offset, size] : opcov::host::UnwrittenParts(data, kBytes))
      reported.replace(offset, size, size, 0x7B);
    EXPECT(aclrtMemcpy(&read[0], kBytes, data, kBytes, ACL_MEMCPY_DEVICE_TO_HOST) == 0);
    EXPECT(read == expected && reported == expected && aclrtFree(data) == 0);
  }
}

void Peek() {
  void* pinned;
  EXPECT(aclrtMallocHost(&pinned, 4) == 0 && aclrtMemset(pinned, 4, 0, 4) == 0);
  std::fprintf(stderr, "pinned %d\n", *static_cast<int*>(pinned));
  std::fprintf(stderr, "device %d\n", *static_cast<int*>(Allocate(4)));
}

void Scalars() {
  auto plan = CREATE_EXECUTOR();
  EXPECT(plan->AllocScalar(128)->CheckOverflows<int8_t>() &&
         !plan->AllocScalar(-128)->CheckOverflows<int8_t>());
  EXPECT(!plan->AllocScalar(-255)->CheckOverflows<uint8_t>() &&
         plan->AllocScalar(-256)->CheckOverflows<uint8_t>());
  EXPECT(plan->AllocScalar(65536.0)->CheckOverflows<op::fp16_t>() &&
         !plan->AllocScalar(INFINITY)->CheckOverflows<op::fp16_t>());
  EXPECT(plan->AllocScalar(NAN)->CheckOverflows<int32_t>() && !plan->AllocScalar(1e-9f)->ToBool());
  op::complex64 value(2, 1);
  const aclScalar* complex = aclCreateScalar(&value, ACL_COMPLEX64);
  EXPECT(complex->CheckOverflows<float>() && complex->ToFloat() == 0 &&
         complex->ToComplex128().imag() == 1);
  EXPECT(aclCreateScalar(&value, ACL_FLOAT8_E5M2) == nullptr &&
         plan->ConvertToTensor(complex, ge::DT_STRING) == nullptr);
  EXPECT(opcovHostLastGap() != nullptr);
  EXPECT(aclCreateIntArray(nullptr, 3)->Size() == 0);
}

void BuiltIns() {
  auto plan = CREATE_EXECUTOR();
  const aclTensor* image = plan->AllocTensor({2, 20, 3, 5}, ge::DT_FLOAT16, ge::FORMAT_NCHW);
  const auto axes = [&](std::vector<int64_t> dims) {
    return plan->AllocIntArray(dims.data(), dims.size());
  };
  const auto is = [](const aclTensor* tensor, const op::Shape& shape) {
    return tensor != nullptr && tensor->GetStorageShape() == shape;
  };
  EXPECT(is(l0op::Reshape(image, {-1, 15}, plan.get()), {40, 15}) &&
         !l0op::Reshape(image, {-1, 7}, plan.get()));
  EXPECT(is(l0op::Transpose(image, axes({0, 2, -1, 1}), plan.get()), {2, 3, 5, 20}) &&
         !l0op::Transpose(image, axes({0, 1, 1, 2}), plan.get()));
  EXPECT(is(l0op::UnsqueezeNd(image, -2, plan.get()), {2, 20, 3, 1, 5}) &&
         !l0op::UnsqueezeNd(image, 5, plan.get()));
  EXPECT(is(l0op::ReduceSumOp(image, axes({1, -1}), true, plan.get()), {2, 1, 3, 1}));
  EXPECT(is(l0op::TransData(image, ge::FORMAT_NC1HWC0, 0, plan.get()), {2, 2, 3, 5, 16}));
  EXPECT(is(l0op::TransData(image, ge::FORMAT_FRACTAL_Z, 1, plan.get()), {30, 1, 16, 16}));
  EXPECT(!l0op::TransData(image, ge::FORMAT_FRACTAL_Z, 2, plan.get()) &&
         opcovHostLastGap() != nullptr);
  const aclTensor* uploaded =
      op::CopyToNpuSync(plan->ConvertToTensor(axes({7}), ge::DT_INT64), plan.get());
  int64_t read = 0;
  EXPECT(aclrtMemcpy(&read, 8, uploaded->GetData(), 8, ACL_MEMCPY_DEVICE_TO_HOST) == 0 &&
         read == 7);
}

void Report() {
  std::printf("%s %d\n", op::ToString(op::GetCurrentPlatformInfo().GetSocVersion()).GetString(),
              Call().Plan());
}

int main(int, char** argv) {
  const std::map<std::string, void (*)()> parts{
      {"arguments", Arguments}, {"refusals", Refusals},   {"unmodelled", Unmodelled},
      {"failures", Failures},   {"poses", Poses},         {"generated", Generated},
      {"scalars", Scalars},     {"built-ins", BuiltIns},  {"report", Report},
      {"cores", Cores},         {"blocks", Blocks},       {"record", Record},
      {"no-api", NoApi},        {"contexts", Contexts},   {"written", Written},
      {"peek", Peek},           {"other-chip", OtherChip}};
  EXPECT(aclrtSetDevice(0) == 0);
  parts.at(argv[1])();
  std::puts("checked");
  return broken;
}
