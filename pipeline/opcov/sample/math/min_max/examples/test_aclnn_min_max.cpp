// A short MinMax test. `host` has no model of this kernel, so a case that launches is unverified.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_min_max.h"

namespace {

using Values = std::vector<float>;
constexpr aclnnStatus kInvalid = 161002;
constexpr aclnnStatus kWrongResult = -1;

// The memory lasts until the program ends.
aclTensor* Upload(const Values& values, const std::vector<int64_t>& shape) {
  const size_t bytes = values.size() * sizeof(float);
  void* data = nullptr;
  aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(data, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  return aclCreateTensor(shape.data(), shape.size(), ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND,
                         shape.data(), shape.size(), data);
}

bool Holds(const aclTensor* tensor, const Values& expected) {
  Values actual(expected.size());
  const size_t bytes = actual.size() * sizeof(float);
  void* data = nullptr;
  return aclGetRawTensorAddr(tensor, &data) == 0 &&
         aclrtMemcpy(actual.data(), bytes, data, bytes, ACL_MEMCPY_DEVICE_TO_HOST) == 0 &&
         actual == expected;
}

// Reduces [[3, 1, 2], [4, 6, 5]], expecting the extremes of its two rows.
aclnnStatus ReduceRows(const std::vector<int64_t>& dims) {
  aclTensor* least = Upload({-99, -99}, {2});
  aclTensor* greatest = Upload({-99, -99}, {2});
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  void* workspace = nullptr;
  const aclnnStatus status = aclnnMinMaxGetWorkspaceSize(
      Upload({3, 1, 2, 4, 6, 5}, {2, 3}), aclCreateIntArray(dims.data(), dims.size()), false, least,
      greatest, &size, &executor);
  if (status != 0) return status;
  const bool right = (size == 0 || aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST) == 0) &&
                     aclnnMinMax(workspace, size, executor, nullptr) == 0 &&
                     aclrtSynchronizeStream(nullptr) == 0 && Holds(least, {1, 4}) &&
                     Holds(greatest, {3, 6});
  return right ? 0 : kWrongResult;
}

bool Report(const char* name, bool passed) {
  std::printf("[%s] %s\n", passed ? "PASS" : "FAIL", name);
  return passed;
}

}  // namespace

int main() {
  if (aclInit(nullptr) != 0 || aclrtSetDevice(0) != 0) return 1;
  bool passed = Report("a repeated axis is refused", ReduceRows({1, -1}) == kInvalid);
  passed &= Report("outputs of the wrong shape are refused", ReduceRows({0}) == kInvalid);
  passed &= Report("each row has its extremes", ReduceRows({-1}) == 0);
  aclrtResetDevice(0);
  aclFinalize();
  return passed ? 0 : 1;
}
