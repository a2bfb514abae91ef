// Reads gcov's own arc counters in this process, so that feedback is exactly what is scored.
#pragma once

#include <cstdint>
#include <cstring>
#include <numeric>
#include <string_view>

#include "rows/src/gcov.h"
#include "space.h"

namespace opcov::search {

using host::GcovFunction, host::GcovMaster, host::GcovObject;

// A build for the sanitizers has no counters.
extern "C" __attribute__((weak)) GcovMaster __gcov_master;

inline const GcovObject& FindObject(const std::string& ending) {
  for (auto* library = __gcov_master.libraries; library != nullptr; library = library->next) {
    for (auto* object = library->objects; object != nullptr; object = object->next) {
      const std::string_view name = object->filename;
      if (name.size() >= ending.size() && name.substr(name.size() - ending.size()) == ending) {
        return *object;
      }
    }
  }
  GiveUp("No loaded library holds the counters of " + ending);
}

// Null if the linker kept another object's copy of the function.
inline const GcovFunction* FindFunction(const GcovObject& object, uint32_t ident) {
  const GcovFunction* found = nullptr;
  host::ForEachFunction(object, [&](const GcovFunction& function) {
    if (function.ident == ident) found = &function;
  });
  return found;
}

// The count of an arc without a counter: a block is left as often as it is entered.
struct Derivation {
  std::vector<int> added, subtracted;
  OPCOV_JSON_FIELDS(added, subtracted)
};

// Its arcs are numbered: first those with a counter, then the derived ones.
struct Function {
  uint32_t ident = 0;
  size_t counter_count = 0;
  std::vector<Derivation> derivations;
  std::vector<std::vector<int>> goals_by_arc;
  OPCOV_JSON_FIELDS(ident, counter_count, derivations, goals_by_arc)

  int64_t* counters = nullptr;
};

struct Object {
  std::string name;  // The end of the path of its .gcda.
  std::vector<Function> functions;
  OPCOV_JSON_FIELDS(name, functions)
};

// A goal is a line or a branch, as gcov counts them. This holds 1 for each that was reached.
using Goals = std::vector<char>;

// As a hexadecimal number, whose bit n stands for goal n.
inline std::string Digits(const char* goals, size_t count) {
  std::string digits(count / 4 + 1, 0);
  for (size_t goal = 0; goal < count; ++goal) digits.rbegin()[goal / 4] |= goals[goal] << goal % 4;
  for (char& digit : digits) digit = "0123456789abcdef"[static_cast<int>(digit)];
  return digits;
}

inline std::string Digits(const Goals& goals) { return Digits(goals.data(), goals.size()); }

class Counters {
 public:
  Counters(size_t goal_count, const std::vector<Object>& objects) : goal_count_(goal_count) {
    for (const Object& object : objects) {
      const GcovObject& loaded = FindObject(object.name);
      for (const Function& function : object.functions) Attach(loaded, function);
    }
  }

  size_t goal_count() const { return goal_count_; }

  int64_t Sum() const {
    int64_t sum = 0;
    for (const Function& one : functions_) {
      sum = std::accumulate(one.counters, one.counters + one.counter_count, sum);
    }
    return sum;
  }

  // Zeroes the counters. For each function that ran, first calls `on_path` with a hash of the set
  // of arcs that it took; if that returns true, `on_goal` is called with each goal they reach.
  // Returns the sum of the counters, a measure of the work done that is the same in every run.
  template <typename OnPath, typename OnGoal>
  int64_t Collect(OnPath on_path, OnGoal on_goal) {
    int64_t work = 0;
    for (size_t index = 0; index < functions_.size(); ++index) {
      const Function& function = functions_[index];
      uint64_t sum = 0, fingerprint = 0;
      for (size_t arc = 0; arc < function.counter_count; ++arc) {
        sum += function.counters[arc];
        fingerprint += function.counters[arc] * weights_[arc];
      }
      if (sum == 0) continue;
      work += sum;
      // Most calls repeat counts that were seen before, whose path need not be derived again.
      fingerprint = Mix(Mix(0, index + 1), fingerprint);
      auto& [known, path] = paths_[fingerprint % paths_.size()];
      if (known != fingerprint) path = PathOf(index);
      known = fingerprint;
      if (on_path(path)) {
        Derive(function);
        for (size_t arc = 0; arc < function.goals_by_arc.size(); ++arc) {
          if (counts_[arc] == 0) continue;
          for (int goal : function.goals_by_arc[arc]) on_goal(goal);
        }
      }
      std::fill_n(function.counters, function.counter_count, 0);
    }
    return work;
  }

  // What was reached since the counters were last read.
  Goals TakeGoals() {
    Goals goals(goal_count_);
    Collect([](uint64_t) { return true; }, [&](int goal) { goals[goal] = 1; });
    return goals;
  }

 private:
  void Attach(const GcovObject& object, Function function) {
    const GcovFunction* found = FindFunction(object, function.ident);
    if (found == nullptr) return;
    if (found->counter_count != function.counter_count) {
      GiveUp(std::string("The loaded counters do not fit the notes of ") + object.filename);
    }
    function.counters = found->counters;
    counts_.resize(std::max(counts_.size(), function.goals_by_arc.size()));
    while (weights_.size() < counts_.size())
      weights_.push_back(Mix(Mix(1, weights_.size()), 1) | 1);
    functions_.push_back(std::move(function));
  }

  void Derive(const Function& function) {
    int64_t* next = std::copy_n(function.counters, function.counter_count, counts_.data());
    for (const Derivation& derivation : function.derivations) {
      int64_t count = 0;
      for (int arc : derivation.added) count += counts_[arc];
      for (int arc : derivation.subtracted) count -= counts_[arc];
      *next++ = count;
    }
  }

  uint64_t PathOf(size_t index) {
    Derive(functions_[index]);
    uint64_t taken = 0;
    for (size_t arc = 0; arc < functions_[index].goals_by_arc.size(); ++arc) {
      taken += counts_[arc] != 0 ? weights_[arc] : 0;
    }
    return Mix(Mix(0, index + 1), taken);
  }

  size_t goal_count_ = 0;
  std::vector<Function> functions_;
  std::vector<int64_t> counts_;
  std::vector<uint64_t> weights_;  // A random number for each arc.
  std::vector<std::pair<uint64_t, uint64_t>> paths_{1 << 12};
};

}  // namespace opcov::search
