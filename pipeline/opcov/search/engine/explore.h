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
    using Site = std::tuple<int, std::string, uintptr_t>;
    std::map<Site, Candidate> stops;
    auto patience = Worker::kPatient;
    while (const auto stop = Worker::Run([&] { Search(); }, patience)) {
      // A hang is interrupted at any of its instructions.
      const bool hung = stop->signal == SIGALRM;
      const Site site{stop->signal, stop->library, hung ? 0 : stop->offset};
      Candidate& known = stops.try_emplace(site, state_.current).first->second;
      if (!hung && Cost(state_.current) < Cost(known)) known = state_.current;
      // One sure hang is enough; waiting out each further one would starve the search.
      if (hung) patience = Worker::kHasty;
    }
    Announce();
    for (int index = 0; index < state_.kept; ++index) out << state_.corpus[index] << '\n';
    for (int index = 0; index < state_.sampled; ++index) out << state_.samples[index] << '\n';
    for (const auto& [site, candidate] : stops) out << candidate << '\n';
  }

 private:
  static constexpr int kMaxKept = 1 << 14;
  static constexpr int kMaxSamples = 1 << 12;
  static constexpr int kSlots = 4 * kMaxKept;
  static constexpr size_t kMaxGoals = 1 << 20;

  struct Path {
    uint64_t hash;
    double cost;
    int64_t visits;
  };

  // All that must survive a crash of the operator. Shared memory starts out zeroed.
  struct State {
    Random random;
    int64_t tried = 0;
    size_t seeds_tried = 0;
    int kept = 0;
    int sampled = 0;
    double announced = 0;
    Candidate current;
    int slots[kSlots];  // A hash table of places in the corpus, plus one.
    Path paths[kMaxKept];
    char reached[kMaxGoals];
    union {  // Not constructed, so that unused entries take no memory.
      Candidate corpus[kMaxKept];
    };
    union {
      Candidate samples[kMaxSamples];
    };
    State() {}
  };

  void Search() {
    while (state_.tried < budget_.candidates) {
      const double now = Seconds();
      if (now >= budget_.seconds) return;
      if (now > state_.announced + std::min(state_.announced / 4 + 0.001, 0.25)) Announce();
      if (!Propose(state_.current)) continue;
      ++state_.tried;
      Worker::Progress();
      Judge(state_.current, Invoke(state_.current));
    }
  }

  bool Propose(Candidate& candidate) {
    Random& random = state_.random;
    if (state_.seeds_tried < seeds_.size()) {
      candidate = seeds_[state_.seeds_tried++];
      return Mutator(space_, random, candidate).Finish();
    }
    const bool afresh = !budget_.guided || state_.kept == 0 || random.OneIn(4);
    candidate = afresh ? random.Pick(seeds_) : state_.corpus[Parent()];
    Mutator mutator(space_, random, candidate);
    if (afresh) mutator.Scramble();
    for (int64_t steps = random.Between(0, 3) + !afresh; steps > 0; --steps) mutator.Step();
    return mutator.Finish();
  }

  // The rarest of a few paths, since what lies next to a common one has been seen already.
  int Parent() {
    int best = state_.random.Below(state_.kept);
    for (int rivals = state_.random.Below(8); rivals > 0; --rivals) {
      const int rival = state_.random.Below(state_.kept);
      if (state_.paths[rival].visits < state_.paths[best].visits) best = rival;
    }
    return best;
  }

  void Judge(const Candidate& candidate, aclnnStatus status) {
    // A missing or wrong check may have no path of its own, so some calls are kept blindly, to be
    // held against the documentation.
    if (state_.sampled < kMaxSamples && state_.tried % 8 == 0)
      state_.samples[state_.sampled++] = candidate;
    const double cost = Cost(candidate);
    const uint64_t context = Mix(Mix(candidate.api, status), candidate.launch);
    counters_.Collect([&](uint64_t path) { return Keep(Mix(context, path), cost, candidate); },
                      [&](int goal) { state_.reached[goal] = '1'; });
  }

  // Returns whether the path may be new.
  bool Keep(uint64_t path, double cost, const Candidate& candidate) {
    int slot = path % kSlots;
    for (; state_.slots[slot] != 0; slot = (slot + 1) % kSlots) {
      const int place = state_.slots[slot] - 1;
      Path& known = state_.paths[place];
      if (known.hash != path) continue;
      ++known.visits;
      if (cost < known.cost) state_.corpus[place] = candidate;
      known.cost = std::min(known.cost, cost);
      return false;
    }
    if (state_.kept < kMaxKept) {
      state_.paths[state_.kept] = {path, cost, 1};
      state_.corpus[state_.kept] = candidate;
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
