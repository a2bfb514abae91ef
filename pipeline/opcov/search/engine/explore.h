// The search proper: changes kept calls, and keeps those that take a new path or go wrong.
#pragma once

#include <ostream>
#include <set>
#include <utility>

#include "acl/acl.h"
#include "corpus.h"
#include "counters.h"
#include "invoke.h"
#include "mutator.h"
#include "repair.h"
#include "worker.h"

namespace opcov::search {

struct Budget {
  uint64_t seed = 0;
  int64_t candidates = 0;
  double seconds = 0;  // Of CPU time.
  bool guided = true;
  OPCOV_JSON_FIELDS(seed, candidates, seconds, guided)
};

struct ExploreRequest {
  Budget budget;
  std::vector<Candidate> seeds;
  bool keep = false;               // Whether the calls that took new paths are wanted.
  int samples = 0;                 // How many others are.
  std::vector<uint64_t> variants;  // The kernels whose boundaries are wanted.
  std::vector<int> favoured;       // The goals at the entries of changed functions.
  OPCOV_JSON_FIELDS(budget, seeds, keep, samples, variants, favoured)
};

struct Progress {
  int64_t candidates = 0, accepted = 0;
  double seconds = 0;
  std::string reached;
  OPCOV_JSON_FIELDS(candidates, accepted, seconds, reached)
};

// The simplest call that crashed at one site.
struct Suspect {
  Candidate candidate;
  double cost = 0;
  Crash crash;
  OPCOV_JSON_FIELDS(candidate, cost, crash)

  uint64_t Key() const { return Mix(crash.site, crash.signal == SIGALRM ? candidate.api : 0); }
};

struct Explored {
  std::vector<Candidate> kept, samples;
  std::vector<Candidate> boundaries;  // For each kernel and boundary, the smallest launch.
  std::vector<Suspect> suspects;
  Progress progress;
  OPCOV_JSON_FIELDS(kept, samples, boundaries, suspects, progress)
};

class Explorer {
 public:
  Explorer(ExploreRequest request, const Space& space, Counters& counters)
      : counters_(counters),
        space_(space),
        budget_(request.budget),
        keep_(request.keep),
        samples_wanted_(request.samples),
        variants_(request.variants.begin(), request.variants.end()),
        favoured_(request.favoured.begin(), request.favoured.end()),
        seeds_(std::move(request.seeds)),
        seeds_by_api_(space.apis.size()) {
    if (counters.goal_count() > kMaxGoals) GiveUp("The scored files are too large to search");
    state_.random.state = Mix(budget_.seed, 1);
    for (Candidate& seed : seeds_) {
      Relations(space_, state_.random, seed).Explain();
      seeds_by_api_[seed.api].push_back(&seed);
    }
    const Goals at_start = counters.TakeGoals();
    std::copy(at_start.begin(), at_start.end(), state_.reached);
  }

  void Run(std::ostream& out) {
    Worker::on_undefined = [&](const Crash& crash) {
      NoteCrash(crash);
      return true;
    };
    // Waiting out each hang would starve the search, so a slow call is only noted as a suspect.
    while (const auto crash = Worker::Run([&] { Search(); }, Worker::kHasty)) {
      NoteCrash(*crash);
      Blame(crash->signal == SIGALRM ? 256 : 4);
    }
    Explored explored;
    std::set<std::string> seen;
    const auto collect = [&](const Corpus& corpus, std::vector<Candidate>& distinct) {
      for (int place = 0; keep_ && place < corpus.size(); ++place) {
        if (seen.insert(ToJson(corpus[place])).second) distinct.push_back(corpus[place]);
      }
    };
    collect(state_.boundaries, explored.boundaries);
    collect(state_.corpus, explored.kept);
    for (const Candidate& sample : state_.samples) {
      if (seen.insert(ToJson(sample)).second) explored.samples.push_back(sample);
    }
    explored.suspects.assign(state_.suspects.begin(), state_.suspects.end());
    explored.progress = Now();
    out << ToJson(explored) << std::endl;
  }

 private:
  static constexpr size_t kMaxGoals = 1 << 20;
  static constexpr int kHazards = 1 << 12;
  static constexpr int64_t kOrdinaryWork = 20'000;
  static constexpr double kEnoughElements = 24;

  // All that must survive a crash of the operator.
  struct State {
    Random random;
    int64_t tried = 0, accepted = 0;
    size_t seeds_tried = 0;
    double announced = 0;
    Candidate current;
    List<int, 8> moves;     // Those that led to it, as places in `hazards`.
    int hazards[kHazards];  // High for a move that tends to crash or slow the operator.
    char reached[kMaxGoals];
    Corpus corpus, boundaries;
    List<Candidate, 1 << 12> samples;
    List<Suspect, 256> suspects;
    State() {}
  };

  void Search() {
    began_ = began_ > 0 ? began_ : Worker::CpuSeconds();
    int repairs = 0;
    for (int64_t round = 0; state_.tried < budget_.candidates; ++round) {
      if (round % 32 == 0 && !InTime()) break;
      if (repairs > 0 && !Mend()) repairs = 0;
      if (repairs == 0 && !Propose()) continue;
      ++state_.tried;
      answer_ = Invoke(space_, state_.current);
      Worker::Progress();
      Judge(answer_.status);
      const bool informs = answer_.status != 0 || answer_.decision.tiled;
      const bool mendable = informs && budget_.guided && repairs < 3;
      repairs = mendable && state_.random.OneIn(2) ? repairs + 1 : 0;
      // Read in any case, so that the next message stands alone.
      message_ = aclGetRecentErrMsg();
    }
    Announce(Worker::CpuSeconds() - began_);
  }

  bool InTime() {
    Worker::Progress();
    const double now = Worker::CpuSeconds() - began_;
    if (now > state_.announced + std::min(state_.announced / 4 + 0.001, 0.25)) Announce(now);
    return now < budget_.seconds;
  }

  // Goes on from what the last call was told: why it was refused, or how it was tiled.
  bool Mend() {
    Random& random = state_.random;
    Candidate& candidate = state_.current;
    Mutator mutator(space_, random, candidate);
    if (answer_.status == 0) {
      const Counts counts = CountsOf(candidate, answer_.decision);
      state_.moves = {Hazard(Mutator::kToBoundary)};
      mutator.ToBoundary(random.Pick(counts), answer_.decision.blocks);
    } else {
      state_.moves = {Hazard(Mutator::kRepair)};
      Repair repair(message_);
      const bool by_name = space_.OfLaunches() && !random.OneIn(3);
      if (!(by_name && repair.ApplyToNamed(space_, random, candidate)) &&
          !repair.Apply(random, candidate)) {
        return false;
      }
    }
    return mutator.Finish() && WorthTrying();
  }

  bool Propose() {
    Random& random = state_.random;
    Candidate& candidate = state_.current;
    state_.moves.size = 0;
    Mutator mutator(space_, random, candidate);
    if (state_.seeds_tried < seeds_.size()) {
      candidate = seeds_[state_.seeds_tried++];
      return mutator.Finish();
    }
    const bool afresh = !budget_.guided || state_.corpus.size() == 0 || random.OneIn(4);
    parent_ = afresh ? -1 : state_.corpus.Parent(random);
    candidate = afresh ? *random.Pick(random.Pick(seeds_by_api_)) : state_.corpus[parent_];
    if (!afresh && state_.boundaries.size() > 0 && !random.OneIn(3)) {
      parent_ = -1;
      candidate = state_.boundaries[random.Below(state_.boundaries.size())];
    }
    const bool scrambled = random.OneIn(afresh ? 2 : 8);
    if (scrambled) {
      mutator.Scramble();
      state_.moves.Append(Hazard(Mutator::kScramble));
    }
    const int64_t steps = random.Below(random.OneIn(2) ? 2 : 4) + !scrambled;
    for (int step = 0; step < steps; ++step) state_.moves.Append(Hazard(mutator.Step()));
    return mutator.Finish() && WorthTrying();
  }

  int Hazard(int move) const { return (state_.current.api * Mutator::kMoves + move) % kHazards; }

  // A crash costs as much time as a hundred calls, so moves that cause many are seldom tried.
  bool WorthTrying() {
    int hazard = 0;
    for (int move : state_.moves) hazard = std::max(hazard, state_.hazards[move]);
    return hazard < 8 || state_.random.OneIn(hazard / 4);
  }

  void Blame(int64_t weight) {
    for (int move : state_.moves) {
      int& hazard = state_.hazards[move];
      hazard = std::min<int64_t>(weight > 0 ? hazard + hazard / 4 + weight : hazard * 7 / 8, 4096);
    }
  }

  void Judge(aclnnStatus status) {
    const Candidate& candidate = state_.current;
    state_.accepted += status == 0;
    // A missing or wrong check may have no path of its own, so some calls are kept blindly, to be
    // held against the documentation.
    if (state_.samples.size < samples_wanted_ && state_.tried % 8 == 0) {
      state_.samples.Append(candidate);
    }
    const double cost = Measure(space_, candidate, kEnoughElements).cost;
    const uint64_t context =
        Mix(Mix(candidate.api, status), candidate.launch + 2 * !candidate.conforms);
    bool news = false, is_near = false;
    const int64_t work = counters_.Collect(
        [&](uint64_t path) {
          return status != kOutsideSpace &&
                 state_.corpus.Visit(Mix(context, path), candidate, cost, status == 0);
        },
        [&](int goal) {
          news |= !std::exchange(state_.reached[goal], 1);
          is_near |= favoured_.count(goal) > 0;
        });
    if (is_near) state_.corpus.Aim(candidate, status == 0);
    if (news) state_.corpus.Favour(candidate, status == 0);
    if (answer_.variant != 0 && keep_) NoteBoundaries(cost);
    if (parent_ >= 0) state_.corpus.Wear(parent_, 1 + 16 * work / kOrdinaryWork);
    Blame(status == kOutOfMemory ? 256 : work / kOrdinaryWork);
  }

  void NoteBoundaries(double cost) {
    state_.corpus.Visit(answer_.variant, state_.current, cost, true);
    if (variants_.count(answer_.variant) == 0) return;
    ForEachBoundary(state_.current, answer_.decision, [&](int boundary) {
      state_.boundaries.Visit(Mix(answer_.variant, boundary), state_.current, cost, true);
    });
  }

  void NoteCrash(const Crash& crash) {
    // The toolkit would have refused such a launch before the operator saw it.
    if (!state_.current.conforms) return;
    const Suspect suspect{state_.current, Measure(space_, state_.current).cost, crash};
    for (Suspect& known : state_.suspects) {
      if (known.Key() != suspect.Key()) continue;
      if (suspect.cost < known.cost) known = suspect;
      return;
    }
    state_.suspects.Append(suspect);
  }

  Progress Now() const {
    return {state_.tried, state_.accepted, state_.announced,
            Digits(state_.reached, counters_.goal_count())};
  }

  void Announce(double seconds) {
    state_.announced = seconds;
    std::printf("\n@progress %s\n", ToJson(Now()).c_str());
    std::fflush(stdout);
  }

  Counters& counters_;
  const Space& space_;
  Budget budget_;
  bool keep_;
  int samples_wanted_;
  std::set<uint64_t> variants_;
  std::set<int> favoured_;
  std::vector<Candidate> seeds_;
  std::vector<std::vector<const Candidate*>> seeds_by_api_;
  State& state_ = NewShared<State>();
  double& began_ = NewShared<double>();
  int parent_ = -1;
  Answer answer_;
  const char* message_ = nullptr;
};

}  // namespace opcov::search
