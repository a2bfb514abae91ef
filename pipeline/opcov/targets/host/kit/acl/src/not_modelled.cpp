// Which device memory holds the pattern of a kernel that has no model.
#include <cstdio>

#include "acl/src/device.h"
#include "acl/src/ranges.h"
#include "opcov/host.h"

namespace opcov::host {
namespace {

struct Marks {
  std::mutex mutex;
  Ranges<const char*> kernels;
};

}  // namespace

void MarkNotModelled(const void* data, size_t bytes, const char* kernel) {
  Marks& marks = Immortal<Marks>();
  std::lock_guard lock(marks.mutex);
  const auto begin = reinterpret_cast<uintptr_t>(data);
  marks.kernels.Assign(begin, begin + bytes, kernel);
}

void AnnounceIfNotModelled(const void* data, size_t bytes) {
  const char* kernel = opcovHostNotModelled(data, bytes);
  if (kernel != nullptr) std::printf("\n[opcov] read the output of %s\n", kernel);
}

}  // namespace opcov::host

const char* opcovHostNotModelled(const void* data, size_t bytes) {
  using namespace opcov::host;
  Marks& marks = Immortal<Marks>();
  std::lock_guard lock(marks.mutex);
  const auto begin = reinterpret_cast<uintptr_t>(data);
  const char* first = nullptr;
  marks.kernels.ForEach(begin, begin + bytes, [&](uintptr_t, uintptr_t, const char* kernel) {
    if (first == nullptr) first = kernel;
  });
  return first;
}
