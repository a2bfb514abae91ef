// Runs given candidates, and writes a line on each: its status, plan and goals, or its crash.
#pragma once

#include <ostream>
#include <utility>

#include "cost.h"
#include "counters.h"
#include "invoke.h"
#include "worker.h"

namespace opcov::search {

enum ReplayMode {
  // Without the plan cache, and without what only the first call in a process reaches.
  kSteady,
  // One after another, as in a test program.
  kInSequence,
  // Each as the only case of a test program.
  kAlone,
};

inline const auto& NamesOf(ReplayMode) {
  static constexpr std::string_view kNames[] = {"steady", "in_sequence", "alone"};
  return kNames;
}

struct ReplayRequest {
  ReplayMode mode = kSteady;
  std::vector<Candidate> candidates;
  std::vector<uint64_t> sites;  // Undefined behaviour ends a call only at the site given for it.
  std::string check;            // Without sites, it does so wherever this check reports it.
  OPCOV_JSON_FIELDS(mode, candidates, sites, check)
};

struct Returned : Bulk {
  aclnnStatus status;
  std::string route;
  int64_t tiling_key;
  std::string goals;
  OPCOV_JSON_FIELDS(oddity, elements, quirks, status, route, tiling_key, goals)
};

struct Launched : Bulk {
  aclnnStatus status;
  int64_t tiling_key;
  std::string goals;
  uint32_t blocks;
  bool inferred;
  uint64_t variant, tiling_digest;
  Candidate candidate;  // With the shapes that were inferred.
  OPCOV_JSON_FIELDS(oddity, elements, quirks, status, tiling_key, goals, blocks, inferred, variant,
                    tiling_digest, candidate)
};

struct Crashed : Bulk {
  Crash crash;
  OPCOV_JSON_FIELDS(oddity, elements, quirks, crash)
};

// What was reached, and if a runtime call was made to fail, its name.
struct Reached {
  std::string function, goals;
  OPCOV_JSON_FIELDS(function, goals)
};

// The goals of the source that the last call reached. A launch's boundaries follow them.
inline Goals TakeGoals(Counters& counters, const Candidate& candidate, const Answer& answer) {
  Goals goals = counters.TakeGoals();
  if (answer.variant == 0) return goals;
  const size_t first = goals.size();
  goals.resize(first + kBoundaries);
  ForEachBoundary(candidate, answer.decision, [&](int boundary) { goals[first + boundary] = 1; });
  return goals;
}

inline std::string Describe(const Space& space, const Candidate& candidate, const Answer& answer,
                            const std::string& goals) {
  const Bulk bulk = Measure(space, candidate);
  if (!space.OfLaunches()) {
    return ToJson(
        Returned{bulk, answer.status, opcovHostLastRoute(), opcovHostLastTilingKey(), goals});
  }
  const Decision& decision = answer.decision;
  const uint64_t digest =
      std::accumulate(decision.words.begin(), decision.words.end(), Mix(1, decision.blocks), Mix);
  const int64_t key = decision.tiled ? static_cast<int64_t>(decision.key) : -1;
  return ToJson(Launched{bulk, answer.status, key, goals, decision.blocks, decision.inferred,
                         answer.variant, digest, candidate});
}

inline void Replay(ReplayRequest request, const Space& space, Counters& counters,
                   std::ostream& out) {
  const ReplayMode mode = request.mode;
  std::vector<Candidate>& candidates = request.candidates;
  opcovHostSetCache(mode != kSteady);
  counters.TakeGoals();
  size_t& next = NewShared<size_t>();
  Worker::on_undefined = [&](const Crash& crash) {
    if (request.sites.empty()) return request.check != crash.check.text;
    return crash.site != request.sites[next];
  };
  const auto work = [&] {
    do {
      if (mode == kSteady) {
        Invoke(space, candidates[next]);
        Worker::Progress();
        counters.TakeGoals();
      }
      const Answer answer = Invoke(space, candidates[next]);
      Worker::Progress();
      const Goals goals = TakeGoals(counters, candidates[next], answer);
      out << Describe(space, candidates[next], answer, Digits(goals)) << std::endl;
    } while (++next < candidates.size() && mode != kAlone);
  };
  while (next < candidates.size()) {
    if (const auto crash = Worker::Run(work, Worker::kPatient)) {
      out << ToJson(Crashed{Measure(space, candidates[next]), *crash}) << std::endl;
      ++next;
    }
  }
}

// Makes each fallible runtime call of each candidate fail in turn. Writes the name of the call and
// the goals, whenever those hold a new one.
inline void FailCalls(std::vector<Candidate> candidates, Counters& counters, std::ostream& out) {
  constexpr int64_t kMaxCalls = 200;
  struct Place {
    size_t candidate;
    int64_t call;
  };
  Goals seen = counters.TakeGoals();
  Place& place = NewShared<Place>();
  const auto work = [&] {
    while (place.candidate < candidates.size()) {
      CallApi(candidates[place.candidate], ++place.call);
      Worker::Progress();
      const char* failed = opcovHostFailedCall();
      const Goals goals = counters.TakeGoals();
      if (failed == nullptr || place.call >= kMaxCalls) place = {place.candidate + 1, 0};
      bool news = false;
      for (size_t goal = 0; goal < goals.size() && failed != nullptr; ++goal) {
        news |= goals[goal] && !std::exchange(seen[goal], 1);
      }
      if (news) out << ToJson(Reached{failed, Digits(goals)}) << std::endl;
    }
  };
  while (Worker::Run(work, Worker::kHasty)) {
    if (place.call >= kMaxCalls) place = {place.candidate + 1, 0};
  }
}

}  // namespace opcov::search
