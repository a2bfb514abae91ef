// A short Cumsum test that checks its results. It leaves plenty uncovered for you to reach.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_cumsum.h"

namespace {

int passed = 0;
int failed = 0;

void Report(const char* name, bool ok) {
  std::printf("[%s] %s\n", ok ? "PASS" : "FAIL", name);
  std::fflush(stdout);
  ++(ok ? passed : failed);
}

// A matrix in device memory.
template <typename T>
struct Matrix {
  Matrix(const std::vector<T>& values, int64_t rows, aclDataType type) : count(values.size()) {
    const int64_t shape[] = {rows, static_cast<int64_t>(count) / rows};
    const size_t bytes = count * sizeof(T);
    aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(data, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    tensor = aclCreateTensor(shape, 2, type, nullptr, 0, ACL_FORMAT_ND, shape, 2, data);
  }
  ~Matrix() {
    aclDestroyTensor(tensor);
    aclrtFree(data);
  }
  std::vector<T> Read() const {
    std::vector<T> values(count);
    aclrtMemcpy(values.data(), count * sizeof(T), data, count * sizeof(T),
                ACL_MEMCPY_DEVICE_TO_HOST);
    return values;
  }

  size_t count;
  void* data = nullptr;
  aclTensor* tensor = nullptr;
};

// Sums a matrix of two rows. `backwards` asks for the exclusive, reversed sum of aclnnCumsumV2.
template <typename T>
void CheckSum(const char* name, aclrtStream stream, aclDataType type, int64_t dim, bool backwards,
              const std::vector<T>& input, const std::vector<T>& expected) {
  Matrix<T> self(input, 2, type);
  Matrix<T> out(std::vector<T>(input.size(), -99), 2, type);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  aclnnStatus status =
      backwards ? aclnnCumsumV2GetWorkspaceSize(self.tensor, dim, true, true, out.tensor, &size,
                                                &executor)
                : aclnnCumsumGetWorkspaceSize(self.tensor, dim, type, out.tensor, &size, &executor);
  void* workspace = nullptr;
  if (status == 0 && size > 0) status = aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST);
  if (status == 0)
    status = (backwards ? aclnnCumsumV2 : aclnnCumsum)(workspace, size, executor, stream);
  if (status == 0) status = aclrtSynchronizeStream(stream);
  Report(name, status == 0 && out.Read() == expected);
  if (workspace != nullptr) aclrtFree(workspace);
}

void CheckRefusals() {
  Matrix<float> matrix({1, 2}, 2, ACL_FLOAT);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  Report("a null input is refused",
         aclnnCumsumGetWorkspaceSize(nullptr, 0, ACL_FLOAT, matrix.tensor, &size, &executor) ==
             161001);
  Report("an axis out of range is refused",
         aclnnCumsumGetWorkspaceSize(matrix.tensor, 2, ACL_FLOAT, matrix.tensor, &size,
                                     &executor) == 161002);
}

}  // namespace

int main() {
  aclrtStream stream = nullptr;
  if (aclInit(nullptr) != 0 || aclrtSetDevice(0) != 0 || aclrtCreateStream(&stream) != 0) {
    Report("start the device", false);
    return 1;
  }
  CheckSum<float>("float32 along rows", stream, ACL_FLOAT, 1, false, {1, 2, 3, 4, 5, 6},
                  {1, 3, 6, 4, 9, 15});
  CheckSum<float>("float32 exclusive and reversed", stream, ACL_FLOAT, -1, true, {1, 2, 3, 4, 5, 6},
                  {5, 3, 0, 11, 6, 0});
  CheckSum<int32_t>("int32 along columns", stream, ACL_INT32, 0, false, {1, -2, 3, 4},
                    {1, -2, 4, 2});
  CheckSum<int64_t>("int64 on the AI CPU", stream, ACL_INT64, 1, false, {7, 8, -1, 1},
                    {7, 15, -1, 0});
  CheckRefusals();

  aclrtDestroyStream(stream);
  aclrtResetDevice(0);
  aclFinalize();
  std::printf("Summary: %d passed, %d failed\n", passed, failed);
  return failed == 0 ? 0 : 1;
}
