// The unified buffer is mapped many times, and each of a kernel's buffers gets its own window on
// it. So a bare pointer tells which buffer it came from. Windows lie 4 GiB apart, which leaves the
// offset in an address's low 32 bits, as on a device.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "machine/state.h"

namespace opcov::aicore {
namespace {

constexpr uintptr_t kWindowBytes = uintptr_t{1} << 32;
constexpr size_t kWindows = 128;

int memory = -1;
size_t mappedWindows = 0;

void Require(bool succeeded) {
  if (succeeded) return;
  std::perror("[opcov] cannot map the unified buffer (is `ulimit -v` set?)");
  std::exit(2);
}

char* Window(size_t index) {
  const auto at = [](size_t i) {
    return reinterpret_cast<char*>(windows.begin) + (2 * i + 1) * kWindowBytes;
  };
  for (; mappedWindows <= index; ++mappedWindows) {
    Require(mmap(at(mappedWindows), kLargestUnifiedBuffer, PROT_READ | PROT_WRITE,
                 MAP_SHARED | MAP_FIXED, memory, 0) != MAP_FAILED);
  }
  return at(index);
}

}  // namespace

void MapUnifiedBuffer() {
  // A forked process must not share its parent's.
  static pid_t owner = 0;
  if (owner == getpid()) return;
  owner = getpid();
  if (windows.begin == 0) {
    // Each window has room on both sides, for a stray index of either sign.
    const size_t bytes = 2 * kWindows * kWindowBytes;
    void* room = mmap(nullptr, bytes + kWindowBytes, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    Require(room != MAP_FAILED);
    windows.begin = (reinterpret_cast<uintptr_t>(room) + kWindowBytes - 1) & -kWindowBytes;
    windows.end = windows.begin + bytes;
  }
  if (memory >= 0) close(memory);
  memory = memfd_create("unified-buffer", MFD_CLOEXEC);
  Require(memory >= 0 && ftruncate(memory, kLargestUnifiedBuffer) == 0);
  mappedWindows = 0;
}

Buffer& BufferOf(const void* at) {
  const size_t window = (reinterpret_cast<uintptr_t>(at) - windows.begin) / (2 * kWindowBytes);
  return core->buffers[window < core->buffers.size() ? window : 0];
}

bool IsUnifiedBuffer(const void* at) { return windows.Holds(at); }

uint32_t OffsetInUnifiedBuffer(const void* at) { return reinterpret_cast<uintptr_t>(at); }

char* UnifiedBuffer(uint32_t offset) { return Window(0) + offset; }

char* BufferAt(uint32_t offset, uint32_t bytes) {
  std::vector<Buffer>& buffers = core->buffers;
  const uint32_t end = offset + bytes;
  size_t window = 1;
  while (window < buffers.size() && (buffers[window].begin != offset || buffers[window].end != end))
    ++window;
  if (window == kWindows) return UnifiedBuffer(offset);
  if (window == buffers.size()) buffers.push_back({offset, end});
  buffers[window].freed = false;
  return Window(window) + offset;
}

void SetFreed(const void* buffer, bool freed) {
  Buffer& found = BufferOf(buffer);
  found.freed = freed && &found != &core->buffers[0];
}

void RequireAligned(const void* at, size_t alignment, const char* operand) {
  if (const size_t excess = reinterpret_cast<uintptr_t>(at) % alignment) {
    Report(Kind::kAlignment, "%s must start at a multiple of %zu bytes, and is %zu past one",
           operand, alignment, excess);
  }
}

}  // namespace opcov::aicore
