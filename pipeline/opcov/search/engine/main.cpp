// usage: engine explore|replay|shrink|fail|load|poses|registered SETUP INPUT OUTPUT
// engine.py writes SETUP and INPUT as JSON, and reads one JSON value from each line of OUTPUT.
#include <fstream>
#include <sstream>

#include "explore.h"
#include "replay.h"
#include "shrink.h"

using namespace opcov::search;

// The sanitizers call these before they print a report.
extern "C" void __asan_on_error() {
  Worker::OnSanitizer(__asan_get_report_description(), nullptr, true);
}

extern "C" void __ubsan_on_report() {
  const char *check, *message, *file;
  unsigned line, column;
  char* address;
  __ubsan_get_current_report_data(&check, &message, &file, &line, &column, &address);
  Worker::OnSanitizer(check, message, false);
}

namespace {

struct Setup {
  Space space;
  size_t goal_count = 0;
  std::vector<Object> objects;
  OPCOV_JSON_FIELDS(space, goal_count, objects)
};

template <typename T>
T Load(const char* path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return FromJson<T>(text.str());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) GiveUp("usage: engine MODE SETUP INPUT OUTPUT");
  const std::string_view mode = argv[1];
  const char* input = argv[3];
  std::ofstream out(argv[4]);
  opcovHostDiscardLogs(1);
  opcovHostSetCache(0);
  opcovHostSkipKernels(1);
  if (aclInit(nullptr) != ACL_SUCCESS || aclrtSetDevice(0) != ACL_SUCCESS) {
    GiveUp("The host runtime did not start");
  }
  const auto setup = Load<Setup>(argv[2]);
  const Space& space = setup.space;
  Counters counters(setup.goal_count, setup.objects);
  Worker::activity = [&] { return counters.Sum(); };
  if (mode == "explore") Explorer(Load<ExploreRequest>(input), space, counters).Run(out);
  if (mode == "replay") Replay(Load<ReplayRequest>(input), space, counters, out);
  if (mode == "shrink") Shrink(Load<std::vector<ShrinkTask>>(input), space, counters, out);
  if (mode == "fail") FailCalls(Load<std::vector<Candidate>>(input), counters, out);
  if (mode == "load") out << ToJson(Reached{"", Digits(counters.TakeGoals())}) << '\n';
  if (mode == "registered") out << ToJson(FindRegistered(Load<std::string>(input))) << '\n';
  for (int index = 0; mode == "poses" && opcovHostPose(index); ++index) {
    out << ToJson(opcovHostPose(index)) << '\n';
  }
  if (!out.flush()) GiveUp("Could not write the output");
  // An ordinary exit would write the counters to disk.
  _exit(0);
}
