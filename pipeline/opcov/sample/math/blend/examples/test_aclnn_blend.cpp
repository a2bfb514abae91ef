// A short Blend test. On `host`, its values come from the kernel in op_kernel/.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_blend.h"

namespace {

// The memory lasts until the program ends.
template <typename T>
aclTensor* Upload(const std::vector<T>& values, aclDataType type, void** data) {
  const int64_t count = values.size();
  aclrtMalloc(data, count * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(*data, count * sizeof(T), values.data(), count * sizeof(T),
              ACL_MEMCPY_HOST_TO_DEVICE);
  return aclCreateTensor(&count, 1, type, nullptr, 0, ACL_FORMAT_ND, &count, 1, *data);
}

// A quarter of the way from n to n + 8 is n + 2, exactly so in every type.
template <typename T>
bool Blends(size_t count, aclDataType type, T (*convert)(float)) {
  std::vector<T> first, second, expected, actual(count);
  for (size_t i = 0; i < count; ++i) {
    first.push_back(convert(i % 1000));
    second.push_back(convert(i % 1000 + 8));
    expected.push_back(convert(i % 1000 + 2));
  }
  void *input = nullptr, *output = nullptr, *workspace = nullptr;
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  const size_t bytes = count * sizeof(T);
  return aclnnBlendGetWorkspaceSize(Upload(first, type, &input), Upload(second, type, &input), 0.25,
                                    Upload(actual, type, &output), &size, &executor) == 0 &&
         (size == 0 || aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST) == 0) &&
         aclnnBlend(workspace, size, executor, nullptr) == 0 &&
         aclrtSynchronizeStream(nullptr) == 0 &&
         aclrtMemcpy(actual.data(), bytes, output, bytes, ACL_MEMCPY_DEVICE_TO_HOST) == 0 &&
         actual == expected;
}

float AsFloat(float value) { return value; }

bool Report(const char* name, bool passed) {
  std::printf("[%s] %s\n", passed ? "PASS" : "FAIL", name);
  return passed;
}

}  // namespace

int main() {
  if (aclInit(nullptr) != 0 || aclrtSetDevice(0) != 0) return 1;
  bool passed = Report("one whole tile", Blends(2048, ACL_FLOAT, AsFloat));
  passed &= Report("a short last tile", Blends(5001, ACL_FLOAT, AsFloat));
  passed &= Report("several tiles on each core", Blends(300000, ACL_FLOAT, AsFloat));
  passed &= Report("float16", Blends(5001, ACL_FLOAT16, aclFloatToFloat16));
  aclrtResetDevice(0);
  aclFinalize();
  return passed ? 0 : 1;
}
