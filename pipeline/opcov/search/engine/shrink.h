// Makes calls simpler while they still do what they were picked for.
#pragma once

#include <ostream>

#include "mutator.h"
#include "replay.h"

namespace opcov::search {

// A call must go on crashing at `site`; or, if that is 0, returning `status` and reaching `goals`.
struct ShrinkTask {
  Candidate candidate;
  uint64_t site = 0;
  aclnnStatus status = 0;
  std::vector<int> goals;
  double enough_elements = 0;
  uint64_t variant = 0;  // Unless this is 0, a launch must also keep to that kernel.
  OPCOV_JSON_FIELDS(candidate, site, status, goals, enough_elements, variant)
};

class Shrinker {
 public:
  Shrinker(const Space& space, Counters& counters) : space_(space), counters_(counters) {}

  const Candidate& Shrink(const ShrinkTask& task) {
    task_ = &task;
    state_.best = task.candidate;
    state_.random = {};
    state_.failures = 0;
    Worker::on_undefined = [&](const Crash& crash) { return crash.site != task.site; };
    int crashes = 0;
    while (const auto crash = Worker::Run([&] { Try(); }, Worker::kHasty)) {
      if (crash->site == task.site) Adopt();
      if ((crashes += crash->signal == SIGALRM ? 2 : 1) > kMaxCrashes) break;
    }
    return state_.best;
  }

 private:
  static constexpr int kMaxCrashes = 200;

  struct State {
    Random random;
    int failures = 0;  // Since the last success.
    Candidate best, current;
  };

  void Try() {
    // A finding is worth more tries than a case of the suite.
    while (++state_.failures < (task_->site ? 2000 : 300)) {
      Candidate& candidate = state_.current = state_.best;
      Mutator mutator(space_, state_.random, candidate);
      if (state_.random.OneIn(4)) Relations(space_, state_.random, candidate).Explain();
      do mutator.Simplify();
      while (state_.random.OneIn(4));
      if (!mutator.Finish() || Cost(candidate) >= Cost(state_.best)) continue;
      const Answer answer = Invoke(space_, candidate);
      Worker::Progress();
      const Goals reached = TakeGoals(counters_, candidate, answer);
      // Shape inference may have made the outputs larger.
      if (Serves(answer, reached) && Cost(candidate) < Cost(state_.best)) Adopt();
    }
  }

  bool Serves(const Answer& answer, const Goals& reached) const {
    const auto has = [&](size_t goal) { return goal < reached.size() && reached[goal]; };
    return task_->site == 0 && answer.status == task_->status &&
           (task_->variant == 0 || answer.variant == task_->variant) &&
           std::all_of(task_->goals.begin(), task_->goals.end(), has);
  }

  double Cost(const Candidate& candidate) const {
    return Measure(space_, candidate, task_->enough_elements).cost;
  }

  void Adopt() {
    state_.best = state_.current;
    state_.failures = 0;
  }

  const Space& space_;
  Counters& counters_;
  const ShrinkTask* task_ = nullptr;
  State& state_ = NewShared<State>();
};

inline void Shrink(const std::vector<ShrinkTask>& tasks, const Space& space, Counters& counters,
                   std::ostream& out) {
  counters.TakeGoals();
  Shrinker shrinker(space, counters);
  for (const ShrinkTask& task : tasks) out << ToJson(shrinker.Shrink(task)) << std::endl;
}

}  // namespace opcov::search
