// Launches a float32 kernel of ELEMENTS elements a few times, and prints what that took.
#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_blend.h"

namespace {

constexpr int64_t kElements = ELEMENTS, kChunk = 1 << 16;

// Copied in chunks, so that the program's memory is that of its tensors.
aclTensor* Filled(float value, float*& data) {
  aclrtMalloc(reinterpret_cast<void**>(&data), kElements * sizeof(float),
              ACL_MEM_MALLOC_HUGE_FIRST);
  const std::vector<float> chunk(kChunk, value);
  for (int64_t at = 0; at < kElements; at += kChunk) {
    aclrtMemcpy(data + at, kChunk * sizeof(float), chunk.data(), kChunk * sizeof(float),
                ACL_MEMCPY_HOST_TO_DEVICE);
  }
  return aclCreateTensor(&kElements, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &kElements, 1, data);
}

}  // namespace

int main() {
  if (aclInit(nullptr) != 0 || aclrtSetDevice(0) != 0) return 1;
  float *first, *second, *sum;
  aclTensor *a = Filled(1, first), *b = Filled(2, second), *out = Filled(0, sum);
  // The first launch also waits for the compiler.
  for (int launch = 0; launch <= 5; ++launch) {
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    const auto began = std::chrono::steady_clock::now();
    if (aclnnBlendGetWorkspaceSize(a, b, 1, out, &size, &executor) != 0 ||
        aclnnBlend(nullptr, size, executor, nullptr) != 0 || aclrtSynchronizeStream(nullptr) != 0)
      return 1;
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    if (launch > 0) std::printf("seconds %f\n", took.count());
  }
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  float last = 0;
  aclrtMemcpy(&last, sizeof last, sum + kElements - 1, sizeof last, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("kilobytes %ld\n[%s] the sum\n", usage.ru_maxrss, last == 3 ? "PASS" : "FAIL");
  return last != 3;
}
