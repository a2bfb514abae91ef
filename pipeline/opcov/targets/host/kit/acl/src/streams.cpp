// Streams and events. Work is done when it is queued, so waiting only collects errors.
#include <chrono>
#include <map>
#include <optional>

#include "acl/src/device.h"

namespace opcov::host {
namespace {

struct Stream {};

struct Event {
  std::optional<std::chrono::steady_clock::time_point> recorded;
};

struct PendingErrors {
  std::mutex mutex;
  std::map<aclrtStream, aclError> byStream;
};

aclError TakeError(aclrtStream stream) {
  auto& pending = Immortal<PendingErrors>();
  std::lock_guard lock(pending.mutex);
  const auto entry = pending.byStream.extract(stream);
  return entry ? entry.mapped() : ACL_SUCCESS;
}

aclError CheckStream(aclrtStream stream) {
  if (stream == nullptr) return CheckContext("the default stream");
  if (IsStream(stream)) return ACL_SUCCESS;
  return Fail(ACL_ERROR_RT_STREAM_CONTEXT, "%p is not a live stream", stream);
}

Event* FindEvent(aclrtEvent event) { return Immortal<Handles<Event>>().Find(event); }

}  // namespace

bool IsStream(aclrtStream stream) {
  return stream == nullptr || Immortal<Handles<Stream>>().Find(stream) != nullptr;
}

void FailStream(aclrtStream stream, aclError error) {
  auto& pending = Immortal<PendingErrors>();
  std::lock_guard lock(pending.mutex);
  pending.byStream.emplace(stream, error);
}

}  // namespace opcov::host

using namespace opcov::host;

aclError aclrtCreateStream(aclrtStream* stream) {
  if (stream == nullptr) return ACL_ERROR_INVALID_PARAM;
  if (auto error = CheckContext(__func__)) return error;
  *stream = Immortal<Handles<Stream>>().Add(new Stream);
  return ACL_SUCCESS;
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t, uint32_t) {
  return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
  TakeError(stream);
  return Immortal<Handles<Stream>>().Destroy(stream) ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }

aclError aclrtSynchronizeStream(aclrtStream stream) {
  if (auto error = CheckStream(stream)) return error;
  return TakeError(stream);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) {
  return aclrtSynchronizeStream(stream);
}

aclError aclrtSynchronizeDevice() {
  if (auto error = CheckContext(__func__)) return error;
  auto& pending = Immortal<PendingErrors>();
  std::lock_guard lock(pending.mutex);
  const aclError error = pending.byStream.empty() ? ACL_SUCCESS : pending.byStream.begin()->second;
  pending.byStream.clear();
  return error;
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t) { return aclrtSynchronizeDevice(); }

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  if (status == nullptr) return ACL_ERROR_INVALID_PARAM;
  *status = ACL_STREAM_STATUS_COMPLETE;
  return CheckStream(stream);
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t) { return CheckStream(stream); }

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return FindEvent(event) != nullptr ? CheckStream(stream) : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  if (event == nullptr) return ACL_ERROR_INVALID_PARAM;
  if (auto error = CheckContext(__func__)) return error;
  *event = Immortal<Handles<Event>>().Add(new Event);
  return ACL_SUCCESS;
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t) { return aclrtCreateEvent(event); }

aclError aclrtDestroyEvent(aclrtEvent event) {
  return Immortal<Handles<Event>>().Destroy(event) ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  Event* found = FindEvent(event);
  if (found == nullptr) return ACL_ERROR_INVALID_PARAM;
  found->recorded = std::chrono::steady_clock::now();
  return CheckStream(stream);
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  Event* found = FindEvent(event);
  if (found == nullptr) return ACL_ERROR_INVALID_PARAM;
  found->recorded.reset();
  return CheckStream(stream);
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return FindEvent(event) != nullptr ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  const Event* found = FindEvent(event);
  if (found == nullptr || status == nullptr) return ACL_ERROR_INVALID_PARAM;
  *status =
      found->recorded ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  return ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  const Event* first = FindEvent(start);
  const Event* last = FindEvent(end);
  if (milliseconds == nullptr || first == nullptr || last == nullptr || !first->recorded ||
      !last->recorded) {
    return ACL_ERROR_INVALID_PARAM;
  }
  *milliseconds =
      std::chrono::duration<float, std::milli>(*last->recorded - *first->recorded).count();
  return ACL_SUCCESS;
}
