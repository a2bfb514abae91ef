// Device memory. Its addresses are mapped nowhere, so host code that follows one crashes as it
// would beside an NPU. The bytes lie in pages that are committed when first touched, so a tensor
// that is only planned is free.
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "acl/src/device.h"
#include "acl/src/ranges.h"
#include "opcov/host.h"

namespace opcov::host {
namespace {

// A device rounds allocations up too, so a slight overrun goes unnoticed there as well.
constexpr size_t kGranule = 512;
constexpr size_t kHugePage = size_t{2} << 20;
// Neither Linux nor the sanitizers place anything between these, on x86_64 or aarch64.
constexpr uintptr_t kFirstAddress = 0x3000'0000'0000, kLastAddress = 0x4000'0000'0000;
// Huge in every integer and float type. A NaN would slip through `fabs(a - b) > tolerance`.
constexpr unsigned char kGarbageByte = 0x7B;

enum class Content { kUntouched, kGarbage, kWritten };

struct Block {
  size_t size;
  unsigned char* bytes;
};

struct Heap {
  // Null unless the range lies inside one block.
  unsigned char* Find(uintptr_t address, size_t size) const {
    const auto after = blocks.upper_bound(address);
    if (after == blocks.begin()) return nullptr;
    const auto& [start, block] = *std::prev(after);
    const size_t offset = address - start;
    return offset <= block.size && size <= block.size - offset ? block.bytes + offset : nullptr;
  }

  // Addresses are reused as late as possible and blocks never touch, so strays are noticed.
  uintptr_t TakeAddress(size_t size) {
    for (;;) {
      if (next + size >= kLastAddress) next = kFirstAddress;
      const auto after = blocks.lower_bound(next);
      const uintptr_t address = next;
      const bool fits = after == blocks.end() || address + size < after->first;
      next = (fits ? address + size : after->first + after->second.size) + kGranule;
      if (fits) return address;
    }
  }

  std::mutex mutex;
  std::map<uintptr_t, Block> blocks;
  Ranges<Content> contents;
  uintptr_t next = kFirstAddress;
  size_t used = 0;
};

// What aclrtMallocHost has given out.
struct Pinned {};

uintptr_t AddressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

bool IsDeviceAddress(const void* pointer) {
  return AddressOf(pointer) >= kFirstAddress && AddressOf(pointer) < kLastAddress;
}

struct sigaction earlierAction;

// Returning repeats the access, which then meets the earlier handler.
void ExplainFault(int signal, siginfo_t* fault, void*) {
  constexpr char kCause[] =
      "\n[opcov] host code read or wrote device memory, which crashes on an NPU too. "
      "Copy it with aclrtMemcpy.\n";
  sigaction(signal, &earlierAction, nullptr);
  const bool sent = fault->si_code <= 0;
  if (sent) {
    raise(signal);
  } else if (IsDeviceAddress(fault->si_addr)) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kCause, sizeof kCause - 1);
  }
}

void ExplainFaults() {
  struct sigaction action = {};
  action.sa_sigaction = ExplainFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &earlierAction);
}

aclError CheckAllocation(const char* call, void** pointer, size_t size) {
  if (pointer != nullptr && size != 0) return CheckContext(call);
  return Fail(ACL_ERROR_INVALID_PARAM, "%s needs a result pointer and a size above 0", call);
}

aclError CheckTransfer(const char* call, const void* pointer, size_t count, bool onDevice) {
  if (pointer == nullptr) return Fail(ACL_ERROR_INVALID_PARAM, "%s got a null pointer", call);
  if (auto error = CheckContext(call)) return error;
  const bool needsBlock =
      IsDeviceAddress(pointer) ||
      (onDevice && !Immortal<Handles<Pinned>>().Find(const_cast<void*>(pointer)));
  if (needsBlock && !IsDeviceMemory(pointer, count)) {
    return Fail(ACL_ERROR_RT_PARAM_INVALID,
                "%s: %zu bytes at %p are not inside memory from aclrtMalloc", call, count, pointer);
  }
  return ACL_SUCCESS;
}

aclError CheckCapacity(const char* call, size_t count, size_t capacity) {
  if (count <= capacity) return ACL_SUCCESS;
  return Fail(ACL_ERROR_RT_PARAM_INVALID, "%s: %zu bytes do not fit in %zu", call, count, capacity);
}

void* OpenEither(const void* pointer, size_t count, Access access) {
  return IsDeviceAddress(pointer) ? OpenDeviceMemory(pointer, count, access)
                                  : const_cast<void*>(pointer);
}

}  // namespace

bool IsDeviceMemory(const void* begin, size_t size) {
  Heap& heap = Immortal<Heap>();
  std::lock_guard lock(heap.mutex);
  return heap.Find(AddressOf(begin), size) != nullptr;
}

unsigned char* OpenDeviceMemory(const void* begin, size_t size, Access access) {
  Heap& heap = Immortal<Heap>();
  std::lock_guard lock(heap.mutex);
  const uintptr_t start = AddressOf(begin);
  unsigned char* bytes = heap.Find(start, size);
  if (bytes == nullptr) return nullptr;
  if (access != Access::kOverwrite) {
    std::vector<std::pair<uintptr_t, uintptr_t>> untouched;
    heap.contents.ForEach(start, start + size, [&](uintptr_t from, uintptr_t to, Content content) {
      if (content == Content::kUntouched) untouched.emplace_back(from, to);
    });
    for (const auto& [from, to] : untouched) {
      std::memset(bytes + (from - start), kGarbageByte, to - from);
      heap.contents.Assign(from, to, Content::kGarbage);
    }
  }
  if (access != Access::kRead) heap.contents.Assign(start, start + size, Content::kWritten);
  return bytes;
}

void MarkWritten(const void* begin, size_t size) {
  OpenDeviceMemory(begin, size, Access::kOverwrite);
}

std::vector<ByteRange> UnwrittenParts(const void* begin, size_t size) {
  Heap& heap = Immortal<Heap>();
  std::lock_guard lock(heap.mutex);
  const uintptr_t start = AddressOf(begin);
  std::vector<ByteRange> parts;
  heap.contents.ForEach(start, start + size, [&](uintptr_t from, uintptr_t to, Content content) {
    if (content == Content::kWritten) return;
    const bool joins = !parts.empty() && parts.back().offset + parts.back().size == from - start;
    if (!joins) parts.push_back({from - start, 0});
    parts.back().size += to - from;
  });
  return parts;
}

}  // namespace opcov::host

using namespace opcov::host;

aclError aclrtMalloc(void** pointer, size_t size, aclrtMemMallocPolicy) {
  if (auto error = CheckAllocation(__func__, pointer, size)) return error;
  static std::once_flag explained;
  std::call_once(explained, ExplainFaults);
  Heap& heap = Immortal<Heap>();
  std::lock_guard lock(heap.mutex);
  const size_t rounded = (size + kGranule - 1) / kGranule * kGranule;
  void* pages = size > CurrentChip().memory || rounded > CurrentChip().memory - heap.used
                    ? MAP_FAILED
                    : mmap(nullptr, rounded, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) {
    return Fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "no room for %zu bytes of device memory", size);
  }
  if (rounded >= kHugePage) madvise(pages, rounded, MADV_HUGEPAGE);
  const uintptr_t address = heap.TakeAddress(rounded);
  heap.blocks[address] = {rounded, static_cast<unsigned char*>(pages)};
  heap.used += rounded;
  *pointer = reinterpret_cast<void*>(address);
  return ACL_SUCCESS;
}

aclError aclrtFree(void* pointer) {
  Heap& heap = Immortal<Heap>();
  std::lock_guard lock(heap.mutex);
  const auto entry = heap.blocks.extract(AddressOf(pointer));
  if (!entry) return Fail(ACL_ERROR_INVALID_PARAM, "%p is not a live allocation", pointer);
  const Block& block = entry.mapped();
  MarkNotModelled(pointer, block.size, nullptr);
  heap.contents.Assign(entry.key(), entry.key() + block.size, Content::kUntouched);
  munmap(block.bytes, block.size);
  heap.used -= block.size;
  return ACL_SUCCESS;
}

aclError aclrtMallocAlign32(void** pointer, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(pointer, size, policy);
}

aclError aclrtMallocCached(void** pointer, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(pointer, size, policy);
}

aclError aclrtMallocHost(void** pointer, size_t size) {
  if (auto error = CheckAllocation(__func__, pointer, size)) return error;
  if (posix_memalign(pointer, 64, size) != 0)
    return Fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "no room for %zu bytes of host memory", size);
  Immortal<Handles<Pinned>>().Add(static_cast<Pinned*>(*pointer));
  return ACL_SUCCESS;
}

aclError aclrtFreeHost(void* pointer) {
  if (!Immortal<Handles<Pinned>>().Remove(pointer))
    return Fail(ACL_ERROR_INVALID_PARAM, "%p is not live memory from aclrtMallocHost", pointer);
  std::free(pointer);
  return ACL_SUCCESS;
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t* free, size_t* total) {
  if (free == nullptr || total == nullptr) return ACL_ERROR_INVALID_PARAM;
  if (auto error = CheckContext(__func__)) return error;
  Heap& heap = Immortal<Heap>();
  std::lock_guard lock(heap.mutex);
  *total = CurrentChip().memory;
  *free = CurrentChip().memory - heap.used;
  return ACL_SUCCESS;
}

aclError aclrtMemcpy(void* to, size_t capacity, const void* from, size_t count,
                     aclrtMemcpyKind kind) {
  if (count == 0) return ACL_SUCCESS;
  const bool onDevice = kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
  if (auto error = CheckCapacity(__func__, count, capacity)) return error;
  if (auto error =
          CheckTransfer(__func__, to, count, onDevice || kind == ACL_MEMCPY_HOST_TO_DEVICE))
    return error;
  if (auto error =
          CheckTransfer(__func__, from, count, onDevice || kind == ACL_MEMCPY_DEVICE_TO_HOST))
    return error;
  const void* source = OpenEither(from, count, Access::kRead);
  std::memmove(OpenEither(to, count, Access::kOverwrite), source, count);
  if (IsDeviceAddress(to)) {
    MarkNotModelled(to, count, opcovHostNotModelled(from, count));
  } else {
    AnnounceIfNotModelled(from, count);
  }
  return ACL_SUCCESS;
}

aclError aclrtMemcpyAsync(void* to, size_t capacity, const void* from, size_t count,
                          aclrtMemcpyKind kind, aclrtStream) {
  return aclrtMemcpy(to, capacity, from, count, kind);
}

aclError aclrtMemcpy2d(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
  for (size_t row = 0; row < height; ++row) {
    void* target = static_cast<char*>(to) + row * toPitch;
    const void* source = static_cast<const char*>(from) + row * fromPitch;
    if (auto error = aclrtMemcpy(target, toPitch, source, width, kind)) return error;
  }
  return ACL_SUCCESS;
}

aclError aclrtMemset(void* pointer, size_t capacity, int32_t value, size_t count) {
  if (count == 0) return ACL_SUCCESS;
  if (auto error = CheckCapacity(__func__, count, capacity)) return error;
  if (auto error = CheckTransfer(__func__, pointer, count, true)) return error;
  std::memset(OpenEither(pointer, count, Access::kOverwrite), value, count);
  MarkNotModelled(pointer, count, nullptr);
  return ACL_SUCCESS;
}

aclError aclrtMemsetAsync(void* pointer, size_t capacity, int32_t value, size_t count,
                          aclrtStream) {
  return aclrtMemset(pointer, capacity, value, count);
}
