// Makes calls simpler while they still do what they were picked for.
#pragma once

#include "counters.h"
#include "invoke.h"
#include "mutator.h"
#include "worker.h"

namespace opcov::search {

// A call must go on stopping at `site`; or, if that is 0, returning `status` and reaching `goals`.
struct Duty {
  Candidate candidate;
  uint64_t site = 0;
  aclnnStatus status = 0;
  std::vector<int> goals;
  double enough_elements = 0;
};

inline std::istream& operator>>(std::istream& in, Duty& duty) {
  return in >> duty.candidate >> duty.site >> duty.status >> duty.goals >> duty.enough_elements;
}

class Shrinker {
 public:
  Shrinker(const Space& space, Counters& counters) : space_(space), counters_(counters) {}

  const Candidate& Shrink(const Duty& duty) {
    duty_ = &duty;
    state_.best = duty.candidate;
    state_.random = {};
    state_.failures = 0;
    Worker::on_undefined = [&](const Stop& stop) { return stop.Site() != duty.site; };
    int stops = 0;
    while (const auto stop = Worker::Run([&] { Try(); }, Worker::kHasty)) {
      if (stop->Site() == duty.site) Adopt();
      if ((stops += stop->signal == SIGALRM ? 2 : 1) > kMaxStops) break;
    }
    return state_.best;
  }

 private:
  static constexpr int kMaxStops = 200;

  struct State {
    Random random;
    int failures = 0;  // Since the last success.
    Candidate best, current;
  };

  void Try() {
    // A finding is worth more tries than a case of the suite.
    while (++state_.failures < (duty_->site ? 2000 : 300)) {
      Candidate& candidate = state_.current = state_.best;
      Mutator mutator(space_, state_.random, candidate);
      if (state_.random.OneIn(4)) Relations(space_, state_.random, candidate).Explain();
      do mutator.Simplify();
      while (state_.random.OneIn(4));
      if (!mutator.Finish() || Cost(candidate) >= Cost(state_.best)) continue;
      const aclnnStatus status = Invoke(candidate);
      Worker::Progress();
      const Goals reached = counters_.TakeGoals();
      const auto& goals = duty_->goals;
      if (duty_->site == 0 && status == duty_->status &&
          std::all_of(goals.begin(), goals.end(), [&](int goal) { return reached[goal]; })) {
        Adopt();
      }
    }
  }

  double Cost(const Candidate& candidate) const {
    return Measure(space_, candidate, duty_->enough_elements).cost;
  }

  void Adopt() {
    state_.best = state_.current;
    state_.failures = 0;
  }

  const Space& space_;
  Counters& counters_;
  const Duty* duty_ = nullptr;
  State& state_ = NewShared<State>();
};

inline void Shrink(std::istream& in, const Space& space, Counters& counters, std::ostream& out) {
  std::vector<Duty> duties;
  in >> duties;
  counters.TakeGoals();
  Shrinker shrinker(space, counters);
  for (const Duty& duty : duties) out << shrinker.Shrink(duty) << std::endl;
}

}  // namespace opcov::search
