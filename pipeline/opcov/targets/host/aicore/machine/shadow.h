// The last access to each byte of a memory, in time and space that grow with runs and not bytes.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "opcov/machine.h"

namespace opcov::aicore {

// One access. All zeros means that there was none.
struct Stamp {
  uint64_t tick : 28;  // The core's clock, from 1.
  uint64_t site : 16;
  uint64_t core : 16;
  uint64_t pipe : 2;
  uint64_t atomic : 1;
  uint64_t garbage : 1;

  uint64_t Bits() const { return __builtin_bit_cast(uint64_t, *this); }
  bool operator==(Stamp other) const { return Bits() == other.Bits(); }
  explicit operator bool() const { return tick != 0; }
};

class Shadow {
 public:
  bool Empty() const { return pages_.empty(); }

  // Calls visit(begin, end, stamp) for each run of equal stamps.
  template <typename Visitor>
  void Visit(size_t begin, size_t end, Visitor visit) const {
    size_t start = begin;
    Stamp current{};
    const auto reach = [&](size_t at, Stamp stamp) {
      if (stamp == current) return;
      if (at > start) visit(start, at, current);
      start = at;
      current = stamp;
    };
    for (size_t at = begin; at < end;) {
      const size_t index = at / kPageBytes, base = index * kPageBytes;
      if (index >= pages_.size()) {
        reach(at, Stamp{});
        break;
      }
      const Page& page = pages_[index];
      if (page.runs.empty()) reach(at, page.whole);
      for (auto run = RunAt(page.runs, at - base); run != page.runs.end() && at < end; ++run) {
        reach(at, run->stamp);
        at = base + run->end;
      }
      at = base + kPageBytes;
    }
    if (end > start) visit(start, end, current);
  }

  Stamp At(size_t at) const {
    if (at / kPageBytes >= pages_.size()) return {};
    const Page& page = pages_[at / kPageBytes];
    return page.runs.empty() ? page.whole : RunAt(page.runs, at % kPageBytes)->stamp;
  }

  // Replaces the stamps of the pages that have gained many runs, and joins equal neighbours.
  template <typename Rule>
  void Coarsen(Rule rule) {
    for (size_t index : std::exchange(crowded_, {})) {
      Runs& runs = pages_[index].runs;
      size_t count = 0;
      for (const Run& run : runs) {
        const Run next{run.end, rule(run.stamp)};
        if (count > 0 && runs[count - 1].stamp == next.stamp) --count;
        runs[count++] = next;
      }
      runs.resize(count);
      if (4 * count < runs.capacity()) runs.shrink_to_fit();
      pages_[index].crowded = false;
    }
  }

  void Set(size_t begin, size_t end, Stamp stamp) {
    if (end > pages_.size() * kPageBytes) pages_.resize((end + kPageBytes - 1) / kPageBytes);
    while (begin < end) {
      const size_t base = begin / kPageBytes * kPageBytes, stop = std::min(end, base + kPageBytes);
      Page& page = pages_[base / kPageBytes];
      SetInPage(page, begin - base, stop - base, stamp);
      if (page.runs.size() > kManyRuns && !std::exchange(page.crowded, true))
        crowded_.push_back(base / kPageBytes);
      begin = stop;
    }
  }

 private:
  static constexpr uint32_t kPageBytes = 1024, kManyRuns = 8;

  struct Run {
    uint32_t end;
    Stamp stamp;
  };
  using Runs = std::vector<Run>;

  struct Page {
    Stamp whole{};  // If there are no runs.
    Runs runs;
    bool crowded = false;
  };

  static Runs::const_iterator RunAt(const Runs& runs, size_t offset) {
    // Most accesses go upwards.
    if (runs.size() > 1 && runs.end()[-2].end <= offset) return runs.end() - 1;
    return std::partition_point(runs.begin(), runs.end(),
                                [&](const Run& run) { return run.end <= offset; });
  }

  static void SetInPage(Page& page, uint32_t begin, uint32_t end, Stamp stamp) {
    Runs& runs = page.runs;
    if (end - begin == kPageBytes) {
      runs.clear();
      page.whole = stamp;
      return;
    }
    if (runs.empty()) runs.push_back({kPageBytes, page.whole});
    if (end < kPageBytes && begin == (runs.size() > 1 ? runs.end()[-2].end : kPageBytes) &&
        !(runs.back().stamp == stamp)) {
      if (!(runs.end()[-2].stamp == stamp)) {
        runs.push_back(runs.back());
        runs.end()[-2].stamp = stamp;
      }
      runs.end()[-2].end = end;
      return;
    }
    // The runs from `first` to before `last` give way to at most two.
    size_t first = RunAt(runs, begin) - runs.cbegin(), last = first;
    while (last < runs.size() && runs[last].end <= end) ++last;
    Run fresh[2];
    size_t count = 0;
    if (begin > (first ? runs[first - 1].end : 0)) {
      if (!(runs[first].stamp == stamp)) fresh[count++] = {begin, runs[first].stamp};
    } else if (first > 0 && runs[first - 1].stamp == stamp) {
      --first;
    }
    if (last == runs.size() || !(runs[last].stamp == stamp)) fresh[count++] = {end, stamp};
    const size_t kept = std::min(count, last - first);
    std::copy_n(fresh, kept, runs.begin() + first);
    runs.erase(runs.begin() + first + kept, runs.begin() + last);
    runs.insert(runs.begin() + first + kept, fresh + kept, fresh + count);
    if (runs.size() == 1) {
      page.whole = runs[0].stamp;
      Runs().swap(runs);
    }
  }

  std::vector<Page> pages_;
  std::vector<size_t> crowded_;
};

}  // namespace opcov::aicore
