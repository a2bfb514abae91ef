// A short Add test that checks its results. It leaves plenty uncovered for you to reach.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_add.h"

namespace {

// The memory lasts until the program ends.
aclTensor* Upload(const std::vector<float>& values, const std::vector<int64_t>& shape) {
  const size_t bytes = values.size() * sizeof(float);
  void* data = nullptr;
  aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(data, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  return aclCreateTensor(shape.data(), shape.size(), ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND,
                         shape.data(), shape.size(), data);
}

// Adds alpha * [10, 20] to each row of [[1, 2], [3, 4]].
bool SumIs(float alpha, const std::vector<float>& expected) {
  aclTensor* out = Upload({-99, -99, -99, -99}, {2, 2});
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  void* workspace = nullptr;
  void* data = nullptr;
  std::vector<float> actual(4);
  const size_t bytes = actual.size() * sizeof(float);
  return aclnnAddGetWorkspaceSize(Upload({1, 2, 3, 4}, {2, 2}), Upload({10, 20}, {2}),
                                  aclCreateScalar(&alpha, ACL_FLOAT), out, &size, &executor) == 0 &&
         (size == 0 || aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST) == 0) &&
         aclnnAdd(workspace, size, executor, nullptr) == 0 &&
         aclrtSynchronizeStream(nullptr) == 0 && aclGetRawTensorAddr(out, &data) == 0 &&
         aclrtMemcpy(actual.data(), bytes, data, bytes, ACL_MEMCPY_DEVICE_TO_HOST) == 0 &&
         actual == expected;
}

}  // namespace

int main() {
  if (aclInit(nullptr) != 0 || aclrtSetDevice(0) != 0) return 1;
  const bool plain = SumIs(1, {11, 22, 13, 24});
  std::printf("[%s] a row is broadcast\n", plain ? "PASS" : "FAIL");
  const bool scaled = SumIs(-0.5f, {-4, -8, -2, -6});
  std::printf("[%s] alpha scales the second operand\n", scaled ? "PASS" : "FAIL");
  aclrtResetDevice(0);
  aclFinalize();
  std::printf("Summary: %d passed, %d failed\n", plain + scaled, 2 - plain - scaled);
  return plain && scaled ? 0 : 1;
}
