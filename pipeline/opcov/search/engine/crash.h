// How and where a call went wrong. As in other fuzzers, hangs and sanitizers' reports are crashes.
#pragma once

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>

#include <cstring>
#include <string_view>

#include "opcov/host.h"
#include "space.h"

namespace opcov::search {

// Text that a signal handler can set. What does not fit is cut off.
template <int kCapacity>
struct FixedText {
  char text[kCapacity] = "";

  void Set(const char* from) { std::strncpy(text, from ? from : "", kCapacity - 1); }
  operator std::string_view() const { return text; }
};

struct Frame {
  FixedText<48> library;
  uintptr_t offset = 0;
  OPCOV_JSON_FIELDS(library, offset)
};

struct Crash {
  static constexpr int kSanitizer = -1;
  // The launch that is being tiled has outputs whose shapes the search made up.
  inline static bool guessing = false;

  int signal = 0;  // SIGALRM for a hang, and 0 if the operator ended the process.
  bool near_null = false;
  bool after_gap = false;  // The call had needed something that the host runtime lacks.
  bool looping = false;  // The operator's own code was still running in the second half of a hang.
  bool in_tiling = false;  // So the API, or shape inference, had accepted the call.
  bool guessed = false;
  FixedText<48> check;  // The sanitizer's name for the fault.
  FixedText<200> message;
  // The function outside the operator's libraries that the innermost frame had called.
  FixedText<48> callee_library;
  FixedText<200> callee;
  List<Frame, 12> frames;  // In the operator's libraries, from the innermost.
  uint64_t site = 0;       // The same for the same fault, in any process.
  OPCOV_JSON_FIELDS(signal, near_null, after_gap, looping, in_tiling, guessed, check, message,
                    callee_library, callee, frames, site)

  void Identify() {
    site = Mix(2 * (signal + 2) + after_gap, std::hash<std::string_view>()(check));
    // A hang is interrupted at any of its instructions, so only the API's frame tells hangs apart.
    const int from = signal == SIGALRM ? std::max(frames.size - 1, 0) : 0;
    for (int index = from; index < std::min(frames.size, from + 3); ++index) {
      site = Mix(site, signal == SIGALRM ? 1 : frames[index].offset);
    }
    site |= 1;
  }

  // `running` is the place in the backtrace of an interrupted instruction, if there is one.
  __attribute__((noinline)) void Locate(int running = -1) {
    after_gap = opcovHostLastGap() != nullptr;
    guessed = guessing;
    void* stack[96];
    const int depth = backtrace(stack, 96);
    for (int index = std::max(running, 0); index < depth; ++index) {
      Dl_info place;
      if (dladdr(stack[index], &place) == 0 || place.dli_fname == nullptr) continue;
      // The runtime's opcov::host::Tile, as the linker spells it.
      in_tiling |= place.dli_sname != nullptr && std::strstr(place.dli_sname, "5opcov4host4TileE");
      const char* slash = std::strrchr(place.dli_fname, '/');
      const char* name = slash ? slash + 1 : place.dli_fname;
      if (std::strncmp(name, "libcust_", 8) == 0 || std::strncmp(name, "libcalled_", 10) == 0) {
        Frame frame;
        frame.library.Set(name);
        // A return address lies just after its call.
        frame.offset = static_cast<char*>(stack[index]) - static_cast<char*>(place.dli_fbase) -
                       (index != running);
        frames.Append(frame);
      } else if (frames.size == 0) {
        callee.Set(place.dli_sname);
        callee_library.Set(name);
      }
    }
  }
};

}  // namespace opcov::search
