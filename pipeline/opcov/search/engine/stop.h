// How and where a call went wrong.
#pragma once

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>

#include <cstdio>
#include <string_view>

#include "candidate.h"
#include "opcov/host.h"
#include "space.h"

namespace opcov::search {

// A word of the engine's output: never empty, and with no tab or line break.
template <int kCapacity>
struct Word {
  char text[kCapacity] = "-";

  void Set(const char* from) {
    if (from == nullptr || *from == 0) return;
    int size = 0;
    for (; from[size] != 0 && size + 1 < kCapacity; ++size) {
      text[size] = from[size] >= ' ' && from[size] <= '~' ? from[size] : ' ';
    }
    text[size] = 0;
  }
};

struct Frame {
  Word<48> library;
  uintptr_t offset = 0;
};

struct Stop {
  static constexpr int kSanitizer = -1;

  int signal = 0;  // SIGALRM for a hang, and 0 if the operator ended the process.
  bool near_null = false;
  bool after_gap = false;  // The call had needed something that the host runtime lacks.
  Word<48> check;          // The sanitizer's name for the fault.
  Word<200> message;
  // The function outside the operator's libraries that the innermost frame had called.
  Word<48> callee_library;
  Word<200> callee;
  List<Frame, 12> frames;  // In the operator's libraries, from the innermost.

  // The same for the same fault, in any process.
  uint64_t Site() const {
    uint64_t site = Mix(2 * (signal + 2) + after_gap, std::hash<std::string_view>()(check.text));
    // A hang is interrupted at any of its instructions, so only the API's frame tells hangs apart.
    const int from = signal == SIGALRM ? std::max(frames.size - 1, 0) : 0;
    for (int index = from; index < std::min(frames.size, from + 3); ++index) {
      site = Mix(site, signal == SIGALRM ? 1 : frames[index].offset);
    }
    return site | 1;
  }

  // `running` is the place in the backtrace of an interrupted instruction, if there is one.
  __attribute__((noinline)) void Locate(int running = -1) {
    after_gap = opcovHostLastGap() != nullptr;
    void* stack[96];
    const int depth = backtrace(stack, 96);
    for (int index = std::max(running, 0); index < depth; ++index) {
      Dl_info place;
      if (dladdr(stack[index], &place) == 0 || place.dli_fname == nullptr) continue;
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
        callee = {};
        callee.Set(place.dli_sname);
        callee_library.Set(name);
      }
    }
  }
};

inline std::ostream& operator<<(std::ostream& out, const Stop& stop) {
  out << stop.Site() << '\t' << stop.signal << '\t' << stop.near_null << '\t' << stop.after_gap
      << '\t' << stop.check.text << '\t' << stop.message.text << '\t' << stop.callee_library.text
      << '\t' << stop.callee.text << '\t';
  for (const Frame& frame : stop.frames) out << frame.library.text << ':' << frame.offset << ' ';
  return out;
}

}  // namespace opcov::search
