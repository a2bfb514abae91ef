// What libascendcl shares with the rest of the runtime.
#pragma once

#include <mutex>
#include <unordered_set>
#include <vector>

#include "acl/acl.h"
#include "opcov/chip.h"

namespace opcov::host {

// Ends the program with status 2, for a switch that cannot be honoured.
[[noreturn]] void Stop(const char* format, ...) __attribute__((format(printf, 1, 2)));

// Logs an error and keeps it for aclGetRecentErrMsg. Returns `status`.
int Fail(int status, const char* format, ...) __attribute__((format(printf, 2, 3)));

// An environment variable, or null when it is unset or empty.
const char* Switch(const char* name);

// Whether the bytes lie inside one live allocation.
bool IsDeviceMemory(const void* begin, size_t size);

enum class Access {
  kRead,       // Bytes that were never written hold garbage. MarkWritten records any later write.
  kUpdate,     // The same, and the bytes count as written from now on.
  kOverwrite,  // The caller writes every byte, so none is filled first.
};

// The host cannot dereference a device address. This gives an ordinary pointer to the same bytes,
// which lasts until they are freed, or null unless they lie inside one live allocation.
unsigned char* OpenDeviceMemory(const void* begin, size_t size, Access access);
void MarkWritten(const void* begin, size_t size);

struct ByteRange {
  size_t offset, size;
};

// The parts of these bytes, in order, that nothing has written since they were allocated.
std::vector<ByteRange> UnwrittenParts(const void* begin, size_t size);

// Fails, with a message, unless this thread has set a device and has not reset it.
aclError CheckContext(const char* call);

// Records that the bytes hold the pattern of that kernel, or with null that they no longer do.
void MarkNotModelled(const void* data, size_t bytes, const char* kernel);
// Tells opcov if the test is reading such bytes: only then can a failure rest on them.
void AnnounceIfNotModelled(const void* data, size_t bytes);

// Kernels run at once, but their errors surface at the next synchronisation, as on a device.
void FailStream(aclrtStream stream, aclError error);
bool IsStream(aclrtStream stream);

// The live objects of one kind, so that a stale handle gives an error and not a crash.
template <typename T>
class Handles {
 public:
  T* Add(T* object) {
    std::lock_guard lock(mutex_);
    live_.insert(object);
    return object;
  }
  T* Find(void* handle) {
    std::lock_guard lock(mutex_);
    return live_.count(handle) != 0 ? static_cast<T*>(handle) : nullptr;
  }
  bool Remove(void* handle) {
    std::lock_guard lock(mutex_);
    return live_.erase(handle) != 0;
  }
  bool Destroy(void* handle) {
    if (!Remove(handle)) return false;
    delete static_cast<T*>(handle);
    return true;
  }

 private:
  std::mutex mutex_;
  std::unordered_set<void*> live_;
};

// Never destroyed: tests call the runtime from the destructors of their own globals.
template <typename T>
T& Immortal() {
  static T* object = new T();
  return *object;
}

}  // namespace opcov::host
