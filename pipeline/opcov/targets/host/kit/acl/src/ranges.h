#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace opcov::host {

// A value for every address, kept as runs. It is T{} at first.
template <typename T>
class Ranges {
 public:
  void Assign(uintptr_t begin, uintptr_t end, T value) {
    if (begin >= end) return;
    const T before = std::prev(starts_.lower_bound(begin))->second;
    const T after = std::prev(starts_.upper_bound(end))->second;
    starts_.erase(starts_.lower_bound(begin), starts_.upper_bound(end));
    if (value != before) starts_[begin] = value;
    if (value != after) starts_[end] = after;
  }

  // Calls visit(from, to, value) for each run between the two addresses, in order.
  template <typename Visitor>
  void ForEach(uintptr_t begin, uintptr_t end, Visitor visit) const {
    for (auto next = starts_.upper_bound(begin); begin < end; ++next) {
      const uintptr_t stop = next == starts_.end() ? end : std::min(end, next->first);
      visit(begin, stop, std::prev(next)->second);
      if (stop == end) return;
      begin = stop;
    }
  }

 private:
  // Each entry holds from its address up to the next entry's. Address 0 cannot be assigned.
  std::map<uintptr_t, T> starts_{{0, T{}}};
};

}  // namespace opcov::host
