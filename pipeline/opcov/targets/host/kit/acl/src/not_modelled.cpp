// Which device memory holds the pattern of a kernel that has no model.
#include <atomic>
#include <map>

#include "acl/src/device.h"
#include "opcov/host.h"

namespace opcov::host {
namespace {

struct Marks {
  std::mutex mutex;
  // Each entry holds from its address up to the next entry's.
  std::map<uintptr_t, const char*> kernels{{0, nullptr}};
};

std::atomic<bool> anyMarks{false};

}  // namespace

void MarkNotModelled(const void* data, size_t bytes, const char* kernel) {
  if (bytes == 0 || (kernel == nullptr && !anyMarks)) return;
  anyMarks = true;
  Marks& marks = Immortal<Marks>();
  std::lock_guard lock(marks.mutex);
  auto& kernels = marks.kernels;
  const uintptr_t begin = reinterpret_cast<uintptr_t>(data), end = begin + bytes;
  const char* before = std::prev(kernels.lower_bound(begin))->second;
  const char* after = std::prev(kernels.upper_bound(end))->second;
  kernels.erase(kernels.lower_bound(begin), kernels.upper_bound(end));
  if (kernel != before) kernels[begin] = kernel;
  if (kernel != after) kernels[end] = after;
}

}  // namespace opcov::host

const char* opcovHostNotModelled(const void* data, size_t bytes) {
  using namespace opcov::host;
  if (bytes == 0 || !anyMarks) return nullptr;
  Marks& marks = Immortal<Marks>();
  std::lock_guard lock(marks.mutex);
  const uintptr_t begin = reinterpret_cast<uintptr_t>(data);
  for (auto mark = std::prev(marks.kernels.upper_bound(begin));
       mark != marks.kernels.end() && mark->first < begin + bytes; ++mark) {
    if (mark->second != nullptr) return mark->second;
  }
  return nullptr;
}
