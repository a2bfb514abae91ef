// For `opcov generate --format gtest`: runs each draft of a test in a process of its own, so that
// a crash costs only that draft, and so that each leaves its own log and coverage counters.
#pragma once

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "base/registry/op_impl_space_registry_v2.h"

namespace opcov {

// True in the child, which ends with the probe's scope. The parent waits for it.
class Probe {
 public:
  explicit Probe(const std::string& folder) {
    std::fflush(stdout);
    child_ = fork();
    if (child_ > 0) waitpid(child_, nullptr, 0);
    if (child_ != 0) return;
    mkdir(folder.c_str(), 0700);
    dup2(open((folder + "/log").c_str(), O_WRONLY | O_CREAT, 0600), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    setenv("GCOV_PREFIX", folder.c_str(), 1);
    // By CPU time, so that a busy machine keeps the same tests. The alarm ends a wait.
    const rlimit seconds = {kSeconds, kSeconds};
    setrlimit(RLIMIT_CPU, &seconds);
    alarm(12 * kSeconds);
  }

  ~Probe() {
    if (child_ == 0) std::exit(0);
  }

  explicit operator bool() const { return child_ == 0; }

 private:
  static constexpr unsigned kSeconds = 10;
  pid_t child_;
};

inline void Record(int64_t status, const std::vector<std::vector<int64_t>>& values = {}) {
  std::string text = std::to_string(status);
  for (const auto& list : values) {
    text += ';';
    for (int64_t value : list) text += std::to_string(value) + ' ';
  }
  std::printf("\n[opcov] answer %s\n", text.c_str());
}

inline gert::OpImplKernelRegistry::OpImplFunctions& FunctionsOf(const char* type) {
  const auto registry = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry();
  return const_cast<gert::OpImplKernelRegistry::OpImplFunctions&>(*registry->GetOpImpl(type));
}

// What the next calls find in memory that they have not written.
inline void LeaveGarbage(int byte) {
  volatile char stack[1 << 16];
  for (volatile char& one : stack) one = byte;
  mallopt(M_PERTURB, byte);
}

template <typename Info>
std::vector<int64_t> WordsOf(const Info& info) {
  const auto* words = reinterpret_cast<const int64_t*>(info.tilingData.get());
  return {words, words + info.tilingDataSize / sizeof(int64_t)};
}

// It tiles twice, and leaves out tiling data that holds garbage, such as a struct's padding.
template <typename Info, typename Para>
void RecordTiling(const Para& para) {
  auto& registered = FunctionsOf(para.opName_.c_str()).tiling;
  static const auto tile = registered;
  static int calls = 0;
  registered = [](gert::TilingContext* context) {
    LeaveGarbage(++calls);
    return tile(context);
  };
  Info info, again;
  if (!ExecuteTiling(para, info)) return Record(1);
  const bool steady = ExecuteTiling(para, again) && WordsOf(info) == WordsOf(again);
  Record(0, {{info.tilingKey, static_cast<int64_t>(info.blockNum)},
             info.workspaceSizes,
             steady ? WordsOf(info) : std::vector<int64_t>{}});
}

// The framework only compares shapes, so they are taken on their way out of the operator.
template <typename Para>
void RecordShapes(Para& para) {
  auto& registered = FunctionsOf(para.opName_.c_str()).infer_shape;
  static const auto infer = registered;
  registered = [](gert::InferShapeContext* context) {
    const ge::graphStatus status = infer(context);
    std::vector<std::vector<int64_t>> shapes(context->GetComputeNodeOutputNum());
    for (size_t output = 0; output < shapes.size(); ++output) {
      const gert::Shape& shape = *context->GetOutputShape(output);
      for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) shapes[output].push_back(shape[axis]);
    }
    Record(status, shapes);
    return status;
  };
  ExecuteTestCase(para, ge::GRAPH_FAILED, {});
}

inline void RecordDtypes(const char* type, gert::InferDataTypeContext* context) {
  const ge::graphStatus status = FunctionsOf(type).infer_datatype(context);
  std::vector<int64_t> dtypes;
  for (size_t output = 0; output < context->GetComputeNodeOutputNum(); ++output)
    dtypes.push_back(context->GetOutputDataType(output));
  Record(status, {dtypes});
}

}  // namespace opcov
