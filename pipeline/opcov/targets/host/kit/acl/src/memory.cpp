// Device memory. Pages are committed when first touched, so a tensor that is only planned is free.
#include <sys/mman.h>

#include <cstring>
#include <map>

#include "acl/src/device.h"
#include "opcov/host.h"

namespace opcov::host {
namespace {

constexpr size_t kDeviceBytes = size_t{64} << 30;
// A device rounds allocations up too, so a slight overrun goes unnoticed there as well.
constexpr size_t kGranule = 512;
constexpr size_t kHugePage = size_t{2} << 20;

struct Heap {
  std::mutex mutex;
  std::map<const char*, size_t> blocks;
  size_t used = 0;
};

aclError CheckTransfer(const char* call, const void* pointer, size_t count, bool onDevice) {
  if (pointer == nullptr) return Fail(ACL_ERROR_INVALID_PARAM, "%s got a null pointer", call);
  if (onDevice && !IsDeviceMemory(pointer, count)) {
    return Fail(ACL_ERROR_RT_PARAM_INVALID,
                "%s: %zu bytes at %p are not inside memory from aclrtMalloc", call, count, pointer);
  }
  return ACL_SUCCESS;
}

aclError CheckCapacity(const char* call, size_t count, size_t capacity) {
  if (count <= capacity) return ACL_SUCCESS;
  return Fail(ACL_ERROR_RT_PARAM_INVALID, "%s: %zu bytes do not fit in %zu", call, count, capacity);
}

}  // namespace

bool IsDeviceMemory(const void* begin, size_t size) {
  Heap& heap = Immortal<Heap>();
  std::lock_guard lock(heap.mutex);
  const auto* address = static_cast<const char*>(begin);
  auto block = heap.blocks.upper_bound(address);
  if (block == heap.blocks.begin()) return false;
  --block;
  const size_t offset = address - block->first;
  return offset <= block->second && size <= block->second - offset;
}

}  // namespace opcov::host

using namespace opcov::host;

aclError aclrtMalloc(void** pointer, size_t size, aclrtMemMallocPolicy) {
  if (pointer == nullptr || size == 0) {
    return Fail(ACL_ERROR_INVALID_PARAM, "aclrtMalloc needs a result pointer and a size above 0");
  }
  Heap& heap = Immortal<Heap>();
  std::lock_guard lock(heap.mutex);
  const size_t rounded = (size + kGranule - 1) / kGranule * kGranule;
  void* block = size > kDeviceBytes - heap.used
                    ? MAP_FAILED
                    : mmap(nullptr, rounded, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block == MAP_FAILED) {
    return Fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "no room for %zu bytes of device memory", size);
  }
  if (rounded >= kHugePage) madvise(block, rounded, MADV_HUGEPAGE);
  heap.blocks[static_cast<char*>(block)] = rounded;
  heap.used += rounded;
  *pointer = block;
  return ACL_SUCCESS;
}

aclError aclrtFree(void* pointer) {
  Heap& heap = Immortal<Heap>();
  std::lock_guard lock(heap.mutex);
  const auto block = heap.blocks.find(static_cast<char*>(pointer));
  if (block == heap.blocks.end()) {
    return Fail(ACL_ERROR_INVALID_PARAM, "%p is not a live allocation", pointer);
  }
  MarkNotModelled(pointer, block->second, nullptr);
  munmap(pointer, block->second);
  heap.used -= block->second;
  heap.blocks.erase(block);
  return ACL_SUCCESS;
}

aclError aclrtMallocAlign32(void** pointer, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(pointer, size, policy);
}

aclError aclrtMallocCached(void** pointer, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(pointer, size, policy);
}

aclError aclrtMallocHost(void** pointer, size_t size) {
  return aclrtMalloc(pointer, size, ACL_MEM_MALLOC_NORMAL_ONLY);
}

aclError aclrtFreeHost(void* pointer) { return aclrtFree(pointer); }

aclError aclrtGetMemInfo(aclrtMemAttr, size_t* free, size_t* total) {
  if (free == nullptr || total == nullptr) return ACL_ERROR_INVALID_PARAM;
  Heap& heap = Immortal<Heap>();
  std::lock_guard lock(heap.mutex);
  *total = kDeviceBytes;
  *free = kDeviceBytes - heap.used;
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
  std::memmove(to, from, count);
  if (IsDeviceMemory(to, count)) MarkNotModelled(to, count, opcovHostNotModelled(from, count));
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
  std::memset(pointer, value, count);
  MarkNotModelled(pointer, count, nullptr);
  return ACL_SUCCESS;
}

aclError aclrtMemsetAsync(void* pointer, size_t capacity, int32_t value, size_t count,
                          aclrtStream) {
  return aclrtMemset(pointer, capacity, value, count);
}
