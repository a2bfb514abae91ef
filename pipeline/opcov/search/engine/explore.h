// The search proper: keeps, for every path through every function, its simplest candidate.
#pragma once

#include <chrono>
#include <map>

#include "invoke.h"
#include "mutator.h"
#include "worker.h"

namespace opcov::search {

struct Budget {
  uint64_t seed = 0;
  int64_t candidates = 0;
  double seconds = 0;
  bool guided = true;
};

inline std::istream& operator>>(std::istream& in, Budget& budget) {
  return in >> budget.seed >> budget.candidates >> budget.seconds >> budget.guided;
}

// Lower for a candidate that is smaller and has fewer peculiarities.
inline double Cost(const Candidate& candidate) {
  // Fewer elements than this would verify little, so they count against a candidate too.
  constexpr double kEnough = 24;
  double elements = 0;
  int peculiarities = candidate.null_executor + candidate.null_workspace_size;
  const Argument* previous = nullptr;
  for (const Argument& argument : candidate.arguments) {
    if (argument.kind > kType) continue;
    peculiarities += argument.null + (previous && previous->value.type != argument.value.type);
    previous = &argument;
    if (argument.kind != kTensor) continue;
    const double count = argument.Count();
    elements += kEnough + std::abs(count - kEnough) + 4 * argument.shape.size;
    peculiarities += (argument.format != kFormatNd) + (argument.offset != 0);
    peculiarities += argument.strides.size > 0;
  }
  return elements * (1 + 3 * peculiarities);
}

class Explorer {
 public:
  Explorer(std::istream& in, Counters& counters) : counters_(counters) {
    in >> budget_ >> space_ >> seeds_;
    if (counters.goal_count() > kMaxGoals) GiveUp("The scored files are too large to search");
    state_.random.state = Mix(budget_.seed, 1);
    const std::string at_start = counters.TakeGoals();
    std::copy(at_start.begin(), at_start.end(), state_.reached);
  }

  void Run(std::ostream& out) {
    std::map<std::tuple<int, std::string, uintptr_t>, std::pair<Stop, Candidate>> stops;
    while (const auto stop = Worker::Run([&] { Search(); })) {
      // A hang is interrupted at any of its instructions.
      const uintptr_t place = stop->signal == SIGALRM ? 0 : stop->offset;
      auto& known = stops.try_emplace({stop->signal, stop->library, place}, *stop, state_.current)
                        .first->second;
      if (Cost(state_.current) < Cost(known.second)) known = {*stop, state_.current};
    }
    Announce();
    for (int index = 0; index < state_.kept; ++index) out << state_.corpus[index].candidate << '\n';
    for (const auto& [place, known] : stops) out << known.second << '\n';
  }

 private:
  static constexpr int kMaxKept = 1 << 14;
  static constexpr int kSlots = 4 * kMaxKept;
  static constexpr size_t kMaxGoals = 1 << 20;

  struct Entry {
    uint64_t path;
    double cost;
    Candidate candidate;
  };

  // All that must survive a crash of the operator. Shared memory starts out zeroed.
  struct State {
    Random random;
    int64_t tried = 0;
    size_t seeds_tried = 0;
    int kept = 0;
    double announced = 0;
    Candidate current;
    int slots[kSlots];  // A hash table of places in the corpus, plus one.
    char reached[kMaxGoals];
    union {  // Not constructed, so that unused entries take no memory.
      Entry corpus[kMaxKept];
    };
    State() {}
  };

  void Search() {
    while (state_.tried < budget_.candidates && Seconds() < budget_.seconds) {
      if (!Propose(state_.current)) continue;
      ++state_.tried;
      Worker::Progress();
      Judge(state_.current, Invoke(state_.current));
      if (Seconds() > state_.announced + std::min(state_.announced / 4 + 0.005, 0.25)) Announce();
    }
  }

  bool Propose(Candidate& candidate) {
    Random& random = state_.random;
    if (state_.seeds_tried < seeds_.size()) {
      candidate = seeds_[state_.seeds_tried++];
      return Mutator(space_, random, candidate).Finish();
    }
    const bool afresh = !budget_.guided || state_.kept == 0 || random.OneIn(16);
    candidate = afresh ? random.Pick(seeds_) : state_.corpus[Parent()].candidate;
    Mutator mutator(space_, random, candidate);
    if (afresh) mutator.Scramble();
    for (int64_t steps = random.Between(0, 3) + !afresh; steps > 0; --steps) mutator.Step();
    return mutator.Finish();
  }

  // The paths found last are the least explored.
  int Parent() {
    const int among = state_.random.OneIn(2) ? state_.kept : state_.kept / 8 + 1;
    return state_.kept - 1 - state_.random.Below(among);
  }

  void Judge(const Candidate& candidate, aclnnStatus status) {
    const double cost = Cost(candidate);
    const uint64_t context = Mix(Mix(candidate.api, status), candidate.launch);
    counters_.Collect([&](uint64_t path) { return Keep(Mix(context, path), cost, candidate); },
                      [&](int goal) { state_.reached[goal] = '1'; });
  }

  // Returns whether the path may be new.
  bool Keep(uint64_t path, double cost, const Candidate& candidate) {
    int slot = path % kSlots;
    for (; state_.slots[slot] != 0; slot = (slot + 1) % kSlots) {
      Entry& entry = state_.corpus[state_.slots[slot] - 1];
      if (entry.path != path) continue;
      if (cost < entry.cost) entry = {path, cost, candidate};
      return false;
    }
    if (state_.kept < kMaxKept) {
      state_.corpus[state_.kept] = {path, cost, candidate};
      state_.slots[slot] = ++state_.kept;
    }
    return true;
  }

  double Seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  }

  void Announce() {
    state_.announced = Seconds();
    std::printf("\n@progress %ld %.4f %s\n", state_.tried, state_.announced, state_.reached);
    std::fflush(stdout);
  }

  Counters& counters_;
  Budget budget_;
  Space space_;
  std::vector<Candidate> seeds_;
  State& state_ = NewShared<State>();
  const std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace opcov::search
