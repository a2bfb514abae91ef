// Runs given candidates, and writes a line on each: its status, plan and goals, or its stop.
#pragma once

#include <utility>

#include "cost.h"
#include "counters.h"
#include "invoke.h"
#include "worker.h"

namespace opcov::search {

enum Manner {
  // Without the plan cache, and without what only the first call in a process reaches.
  kSteady,
  // One after another, as in a test program.
  kInSequence,
  // Each as the only case of a test program.
  kAlone,
};

inline std::string Digits(const Goals& goals) { return Digits(goals.data(), goals.size()); }

// Undefined behaviour ends a call only at the site that is given for it.
inline void Replay(std::istream& in, const Space& space, Counters& counters, std::ostream& out) {
  int manner = kSteady;
  std::vector<uint64_t> sites;
  std::vector<Candidate> candidates;
  in >> manner >> sites >> candidates;
  opcovHostSetCache(manner != kSteady);
  out << Digits(counters.TakeGoals()) << std::endl;
  size_t& next = NewShared<size_t>();
  Worker::on_undefined = [&](const Stop& stop) {
    return sites.empty() || stop.Site() != sites[next];
  };
  const auto begin_line = [&](const char* kind) {
    const Bulk bulk = Measure(space, candidates[next]);
    out << kind << '\t' << bulk.oddity << '\t' << static_cast<int64_t>(bulk.elements) << '\t'
        << bulk.quirks << '\t';
  };
  const auto work = [&] {
    do {
      if (manner == kSteady) {
        Invoke(candidates[next]);
        Worker::Progress();
        counters.TakeGoals();
      }
      const aclnnStatus status = Invoke(candidates[next]);
      Worker::Progress();
      begin_line("returned");
      out << status << '\t' << opcovHostLastRoute() << '\t' << opcovHostLastTilingKey() << '\t'
          << Digits(counters.TakeGoals()) << std::endl;
    } while (++next < candidates.size() && manner != kAlone);
  };
  while (next < candidates.size()) {
    if (const auto stop = Worker::Run(work, Worker::kPatient)) {
      begin_line("stopped");
      out << *stop << std::endl;
      ++next;
    }
  }
}

// Makes each fallible runtime call of each candidate fail in turn. Writes the name of the call and
// the goals, whenever those hold a new one.
inline void FailCalls(std::istream& in, Counters& counters, std::ostream& out) {
  constexpr int64_t kMaxCalls = 200;
  struct Place {
    size_t candidate;
    int64_t call;
  };
  std::vector<Candidate> candidates;
  in >> candidates;
  Goals seen = counters.TakeGoals();
  Place& place = NewShared<Place>();
  const auto work = [&] {
    while (place.candidate < candidates.size()) {
      Invoke(candidates[place.candidate], ++place.call);
      Worker::Progress();
      const char* failed = opcovHostFailedCall();
      const Goals goals = counters.TakeGoals();
      if (failed == nullptr || place.call >= kMaxCalls) place = {place.candidate + 1, 0};
      bool news = false;
      for (size_t goal = 0; goal < goals.size() && failed != nullptr; ++goal) {
        news |= goals[goal] && !std::exchange(seen[goal], 1);
      }
      if (news) out << failed << '\t' << Digits(goals) << std::endl;
    }
  };
  while (Worker::Run(work, Worker::kHasty)) {
    if (place.call >= kMaxCalls) place = {place.candidate + 1, 0};
  }
}

}  // namespace opcov::search
