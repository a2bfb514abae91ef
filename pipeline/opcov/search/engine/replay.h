// Runs given candidates, and writes a line on each: its status, plan and goals, or its stop.
#pragma once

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
  // As kSteady, but a call that is merely slow counts as hung.
  kHasty,
};

inline void Replay(std::istream& in, Counters& counters, std::ostream& out) {
  int manner = kSteady;
  std::vector<Candidate> candidates;
  in >> manner >> candidates;
  const bool steady = manner == kSteady || manner == kHasty;
  opcovHostSetCache(!steady);
  out << counters.TakeGoals() << std::endl;
  size_t& next = NewShared<size_t>();
  const auto work = [&] {
    do {
      Worker::Progress();
      if (steady) {
        Invoke(candidates[next]);
        counters.TakeGoals();
      }
      const aclnnStatus status = Invoke(candidates[next]);
      out << "returned " << status << ' ' << opcovHostLastRoute() << ' ' << opcovHostLastTilingKey()
          << ' ' << counters.TakeGoals() << std::endl;
    } while (++next < candidates.size() && manner != kAlone);
  };
  while (next < candidates.size()) {
    if (const auto stop = Worker::Run(work, manner == kHasty ? Worker::kHasty : Worker::kPatient)) {
      out << "stopped " << *stop << std::endl;
      ++next;
    }
  }
}

}  // namespace opcov::search
