// OPCOV_HOST_FAIL_CALL: the nth fallible runtime call of a first phase fails.
#include <atomic>

#include "acl/src/device.h"
#include "opbase/src/experiments.h"
#include "opcov/host.h"
#include "opdev/op_errno.h"

namespace opcov::host {
namespace {

int64_t ParseFailingCall() {
  const char* setting = Switch("OPCOV_HOST_FAIL_CALL");
  if (setting == nullptr) return 0;
  char* end;
  const int64_t number = std::strtoll(setting, &end, 10);
  if (*end != '\0' || number < 0) Stop("OPCOV_HOST_FAIL_CALL must be a count, not '%s'", setting);
  return number;
}

std::atomic<int64_t> failingCall{ParseFailingCall()};
thread_local int64_t fallibleCalls = 0;
thread_local const char* failedCall = nullptr;

}  // namespace

bool FailsOnRequest(const char* call) {
  if (++fallibleCalls != failingCall.load(std::memory_order_relaxed)) return false;
  failedCall = call;
  Fail(ACLNN_ERR_INNER, "%s fails on request", call);
  return true;
}

void RestartFallibleCalls() {
  fallibleCalls = 0;
  failedCall = nullptr;
}

bool FailureIsRequested() { return failingCall > 0; }

}  // namespace opcov::host

void opcovHostFailCall(int64_t number) {
  opcov::host::failingCall = number;
  opcov::host::RestartFallibleCalls();
}

int64_t opcovHostFallibleCalls() { return opcov::host::fallibleCalls; }

const char* opcovHostFailedCall() { return opcov::host::failedCall; }
