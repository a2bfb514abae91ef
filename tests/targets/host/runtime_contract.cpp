// Checks the runtime's behaviour from a test program's side. It prints each broken expectation.
#include <malloc.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstring>
#include <thread>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_cumsum.h"
#include "contract.h"
#include "opcov/host.h"

float* Allocate(size_t count) {
  void* data = nullptr;
  EXPECT(aclrtMalloc(&data, count * sizeof(float), ACL_MEM_MALLOC_HUGE_FIRST) == 0);
  return static_cast<float*>(data);
}

struct Call {
  Call(int64_t length, void* from, void* to, aclDataType type = ACL_FLOAT)
      : self(aclCreateTensor(&length, 1, type, nullptr, 0, ACL_FORMAT_ND, &length, 1, from)),
        out(aclCreateTensor(&length, 1, type, nullptr, 0, ACL_FORMAT_ND, &length, 1, to)) {
    EXPECT(aclnnCumsumGetWorkspaceSize(self, 0, type, out, &size, &executor) == 0);
  }
  ~Call() {
    aclDestroyTensor(self);
    aclDestroyTensor(out);
  }
  int Run() { return aclnnCumsum(nullptr, size, executor, nullptr); }

  aclTensor* self;
  aclTensor* out;
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
};

void Plan(int64_t length, aclDataType type = ACL_FLOAT) {
  EXPECT(aclDestroyAclOpExecutor(Call(length, nullptr, nullptr, type).executor) == 0);
}

// The trace of these first five calls is checked too.
void CachedPlansUseTheNewAddresses() {
  float* data = Allocate(8);
  Upload(data, {0, 1, 2, 3, 4, 5, 6, 7});
  EXPECT(Call(2, data, data + 4).Run() == 0);
  EXPECT(Call(2, data + 2, data + 6).Run() == 0);
  EXPECT(Download<float>(data, 5) == 1 && Download<float>(data, 7) == 5);
  Plan(2, ACL_DOUBLE);
  Plan(2, ACL_DOUBLE);
  uint64_t size;
  aclOpExecutor* executor;
  EXPECT(aclnnCumsumGetWorkspaceSize(nullptr, 0, ACL_FLOAT, nullptr, &size, &executor) == 161001);
  EXPECT(std::strstr(aclGetRecentErrMsg(), "161001") != nullptr);
  EXPECT(aclGetRecentErrMsg() == nullptr);
}

void ExecutorsRunOnceUnlessRepeatable() {
  float* data = Allocate(4);
  Upload(data, {1, 1});
  Call once(2, data, data + 2);
  EXPECT(once.Run() == 0 && once.Run() == 161002);
  Call repeated(2, data, data + 2);
  EXPECT(aclSetAclOpExecutorRepeatable(repeated.executor) == 0 && repeated.Run() == 0);
  EXPECT(aclSetOutputTensorAddr(repeated.executor, 0, repeated.out, data) == 0);
  EXPECT(repeated.Run() == 0 && Download<float>(data, 1) == 2);
}

void BadMemoryIsAnErrorNotACrash() {
  float onHost[1000] = {};
  float* small = Allocate(1);
  EXPECT(aclrtMemcpy(small, 4000, onHost, 4000, ACL_MEMCPY_HOST_TO_DEVICE) != 0);
  EXPECT(Call(1000, small, small).Run() == 0 && aclrtSynchronizeStream(nullptr) == 507035);
  EXPECT(Call(2, nullptr, onHost, ACL_DOUBLE).Run() == 0 && aclrtSynchronizeDevice() == 507018);
  EXPECT(aclrtSynchronizeStream(nullptr) == 0);
  EXPECT(aclrtFree(small) == 0 && aclrtFree(small) != 0);
  void* nothing;
  EXPECT(aclrtMalloc(&nothing, 0, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_ERROR_INVALID_PARAM);
}

void PlanningCostsNoMemory() {
  float* huge = Allocate(size_t{1} << 30);
  Call call(int64_t{1} << 30, huge, huge);
  EXPECT(opcovHostLastTilingKey() == 1112 && call.size > 0 && call.Run() == 161001);
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  EXPECT(usage.ru_maxrss < 1 << 20);

  opcovHostSetCache(0);
  const size_t before = mallinfo2().uordblks;
  for (int length = 1; length <= 2000; ++length) Plan(length);
  EXPECT(mallinfo2().uordblks < before + 16000);
}

// 4000 integer tilings in all, which the counters must show.
void ThreadsPlanTogether() {
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([] {
      for (int length = 1; length <= 1000; ++length) Plan(length, ACL_INT32);
    });
  }
  for (auto& thread : threads) thread.join();
}

int main() {
  EXPECT(aclInit(nullptr) == 0 && aclInit(nullptr) == ACL_ERROR_REPEAT_INITIALIZE);
  EXPECT(aclrtSetDevice(0) == 0);
  CachedPlansUseTheNewAddresses();
  ExecutorsRunOnceUnlessRepeatable();
  BadMemoryIsAnErrorNotACrash();
  PlanningCostsNoMemory();
  ThreadsPlanTogether();
  return broken;
}
