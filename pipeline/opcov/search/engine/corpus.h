// For every path through every function, the simplest candidate that takes it.
#pragma once

#include "space.h"

namespace opcov::search {

// It lies in shared memory, which starts out zeroed and takes no room until it is used.
class Corpus {
 public:
  Corpus() {}

  int size() const { return size_; }
  const Candidate& operator[](int place) const { return candidates_[place]; }

  // Returns whether the path may be new.
  bool Visit(uint64_t hash, const Candidate& candidate, double cost, bool accepted) {
    int slot = hash % kSlots;
    for (; slots_[slot] != 0; slot = (slot + 1) % kSlots) {
      const int place = slots_[slot] - 1;
      Path& known = paths_[place];
      if (known.hash != hash) continue;
      ++known.visits;
      if (cost < known.cost) candidates_[place] = candidate;
      known.cost = std::min(known.cost, cost);
      return false;
    }
    if (size_ < kMaxPaths) {
      Add({hash, cost, 1, accepted}, candidate);
      slots_[slot] = size_;
    }
    return true;
  }

  // A candidate that was the first to reach a goal is kept as it is.
  void Favour(const Candidate& candidate, bool accepted) {
    if (size_ == kCapacity) return;
    favoured_.Append(size_);
    Add({0, 0, 1, accepted}, candidate);
  }

  // One that took a new path through a changed function. Those give half of all parents.
  void Aim(const Candidate& candidate, bool accepted) {
    if (size_ == kCapacity || aimed_.size == kMaxAimed) return;
    aimed_.Append(size_);
    Add({0, 0, 1, accepted}, candidate);
  }

  // Either the least used of a few favoured candidates, or the rarest of a few paths: what lies
  // next to a common one has been seen already. Accepted calls are preferred, since most changes
  // leave a refused call refused for the same reason.
  int Parent(Random& random) {
    const bool favoured = favoured_.size > 0 && !random.OneIn(3);
    const bool aimed = aimed_.size > 0 && random.OneIn(2);
    const auto draw = [&]() -> int {
      if (aimed) return random.Pick(aimed_);
      return favoured ? random.Pick(favoured_) : random.Below(size_);
    };
    const auto wear = [&](int place) {
      return paths_[place].visits * (paths_[place].accepted ? 1 : 4);
    };
    int best = draw();
    for (int rivals = random.Below(12); rivals > 0; --rivals) {
      const int rival = draw();
      if (wear(rival) < wear(best)) best = rival;
    }
    return best;
  }

  void Wear(int place, int64_t effort) { paths_[place].visits += effort; }

 private:
  static constexpr int kMaxPaths = 12'000;
  static constexpr int kMaxAimed = 1'000;
  static constexpr int kCapacity = 1 << 14;
  static constexpr int kSlots = 4 * kCapacity;

  struct Path {
    uint64_t hash;
    double cost;
    int64_t visits;
    bool accepted;
  };

  void Add(const Path& path, const Candidate& candidate) {
    paths_[size_] = path;
    candidates_[size_++] = candidate;
  }

  int size_ = 0;
  int slots_[kSlots];  // A hash table of places, plus one.
  List<int, kCapacity> favoured_;
  List<int, kMaxAimed> aimed_;
  Path paths_[kCapacity];
  union {
    Candidate candidates_[kCapacity];
  };
};

}  // namespace opcov::search
