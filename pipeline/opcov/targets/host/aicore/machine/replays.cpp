#include "machine/replays.h"

#include <numeric>

namespace opcov::aicore {
namespace {

// As a float the first is NaN and the second is huge. As an integer they have either sign.
constexpr char kAllOnes = '\xFF', kHuge = '\x7B';
constexpr char kNotYetWritten = '\xA5';
// One fault tends to raise many doubts, and each costs replays.
constexpr size_t kMostConfirmed = 3;

using Causes = std::vector<Cause>;

class Replays {
 public:
  Replays(const Execution& first, const std::vector<char>& variables)
      : first_(first),
        setting_(first.setting),
        variablesBefore_(variables),
        variablesAfter_(VariablesOf(setting_.image)),
        blocks_(first.entangled ? AllBlocks(setting_.launch)
                                : std::vector<uint32_t>(first.doubtingCores.begin(),
                                                        first.doubtingCores.end())) {
    for (size_t i = 0; i < setting_.areas.size(); ++i) {
      const Area& area = setting_.areas[i];
      const bool matters = area.region.role == Role::kOutput ||
                           (area.region.role == Role::kInput && !area.before.empty());
      results_.emplace_back(area.Begin(), area.Begin() + (matters ? area.region.bytes : 0));
    }
  }

  ~Replays() { SetVariables(variablesAfter_); }

  std::vector<Finding> Confirm() {
    Causes causes;
    for (const auto& [cause, doubt] : first_.doubts) causes.push_back(cause);
    if (PollsOtherCores(causes))
      causes.erase(std::remove_if(causes.begin(), causes.end(), IsRace), causes.end());
    if (causes.empty()) return {};
    if (!Bisect(causes, kAllOnes) && !Bisect(causes, kHuge) && comparedPoison_) TryEquality(causes);
    // A call that collides with itself in a loop is usually a side effect of another finding.
    std::stable_partition(confirmed_.begin(), confirmed_.end(), [](const Finding& finding) {
      return !finding.other || finding.other.site != finding.place.site;
    });
    return confirmed_;
  }

 private:
  static bool IsRace(const Cause& cause) { return cause.kind == Kind::kRace; }

  // Cores may order themselves by polling a flag in global memory. Then spoiling the flag hangs.
  bool PollsOtherCores(const Causes& causes) {
    Causes polls;
    std::copy_if(causes.begin(), causes.end(), std::back_inserter(polls), IsRace);
    if (polls.empty()) return false;
    for (char poison : {'\0', kAllOnes}) {
      if (Replay(polls, poison) && end_ == End::kEndless) return true;
    }
    return false;
  }

  // No poison is likely to pass a test for equality, which real garbage may.
  void TryEquality(const Causes& causes) {
    equalsByChance_ = true;
    // Sound values can look like poison too, and then the result changes with nothing spoilt.
    if (Replay(causes, kHuge) && !Replay({}, kHuge)) Bisect(causes, kHuge);
  }

  // Returns whether any of them matters.
  bool Bisect(Causes causes, char poison) {
    const auto explained = [&](const Cause& cause) {
      return std::any_of(confirmed_.begin(), confirmed_.end(),
                         [&](const Finding& finding) { return finding.place.site == cause.site; });
    };
    if (confirmed_.size() >= kMostConfirmed || std::all_of(causes.begin(), causes.end(), explained))
      return true;
    const std::optional<std::string> effect = Replay(causes, poison);
    if (!effect) return false;
    if (causes.size() > 1) {
      const auto middle = causes.begin() + causes.size() / 2;
      const bool left = Bisect({causes.begin(), middle}, poison);
      if (Bisect({middle, causes.end()}, poison) || left) return true;
    }
    confirmed_.push_back(first_.doubts.at(causes.front()));
    confirmed_.back().message += ", and " + *effect;
    return true;
  }

  // What changes, if anything.
  std::optional<std::string> Replay(const Causes& causes, char poison) {
    Rewind();
    Execution replay(setting_);
    replay.first = &first_;
    replay.spoilt = {causes.begin(), causes.end()};
    replay.poison = poison;
    replay.equalsByChance = equalsByChance_;
    replay.patience = 4 * first_.longestIdle + (1 << 22);
    Execute(replay, blocks_);
    end_ = replay.end;
    comparedPoison_ = replay.comparedPoison;
    std::optional<std::string> effect = RestoreResults();
    if (replay.end == End::kEndless) return "whether a loop ends depends on them";
    // A division by zero is this CPU's affair, and leaves nothing to compare.
    if (replay.end == End::kLacking) return std::nullopt;
    if (replay.end == End::kFault || HasNewFinding(replay)) return "an address depends on them";
    return effect;
  }

  bool HasNewFinding(const Execution& replay) const {
    return std::any_of(replay.findings.begin(), replay.findings.end(), [&](const Finding& found) {
      return std::none_of(first_.findings.begin(), first_.findings.end(),
                          [&](const Finding& old) { return old.place.site == found.place.site; });
    });
  }

  void Rewind() const {
    SetVariables(variablesBefore_);
    for (size_t i = 0; i < setting_.areas.size(); ++i) {
      const Area& area = setting_.areas[i];
      const auto rewind = [&](size_t begin, size_t end, Stamp write) {
        if (!write || !std::binary_search(blocks_.begin(), blocks_.end(), write.core)) return;
        if (area.before.empty()) {
          std::fill(area.Begin() + begin, area.Begin() + end, kNotYetWritten);
        } else {
          std::copy(area.before.begin() + begin, area.before.begin() + end, area.Begin() + begin);
        }
      };
      first_.accesses[i].writes.Visit(0, area.region.bytes, rewind);
    }
  }

  std::optional<std::string> RestoreResults() const {
    std::optional<std::string> effect;
    for (size_t i = 0; i < results_.size(); ++i) {
      const Area& area = setting_.areas[i];
      // Only a replay has written to this input.
      const bool strayed = results_[i].empty() && area.region.role == Role::kInput;
      const std::vector<char>& result = strayed ? area.before : results_[i];
      if (std::equal(result.begin(), result.end(), area.Begin())) continue;
      const size_t at =
          std::mismatch(result.begin(), result.end(), area.Begin()).first - result.begin();
      if (!effect)
        effect = Format("%s[%zu] depends on them", area.region.name, at / area.region.elementBytes);
      std::copy(result.begin(), result.end(), area.Begin());
    }
    return effect;
  }

  void SetVariables(const std::vector<char>& values) const {
    std::copy(values.begin(), values.end(), reinterpret_cast<char*>(setting_.image.writable.begin));
  }

  const Execution& first_;
  Setting& setting_;
  const std::vector<char>& variablesBefore_;
  const std::vector<char> variablesAfter_;
  const std::vector<uint32_t> blocks_;
  std::vector<std::vector<char>> results_;  // One for each area.
  std::vector<Finding> confirmed_;
  bool equalsByChance_ = false;
  // Of the last replay.
  End end_ = End::kFinished;
  bool comparedPoison_ = false;
};

}  // namespace

std::vector<Finding> ConfirmDoubts(const Execution& first, const std::vector<char>& variables) {
  return first.doubts.empty() ? std::vector<Finding>{} : Replays(first, variables).Confirm();
}

std::vector<char> VariablesOf(const Image& image) {
  return {reinterpret_cast<char*>(image.writable.begin),
          reinterpret_cast<char*>(image.writable.end)};
}

std::vector<uint32_t> AllBlocks(const Launch& launch) {
  std::vector<uint32_t> blocks(launch.blocks);
  std::iota(blocks.begin(), blocks.end(), 0);
  return blocks;
}

}  // namespace opcov::aicore
