// usage: engine explore|replay|shrink|fail|poses SETUP INPUT OUTPUT
// engine.py writes and reads the files.
#include <fstream>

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

int main(int argc, char** argv) {
  if (argc != 5) GiveUp("usage: engine explore|replay|shrink|fail|poses SETUP INPUT OUTPUT");
  const std::string_view mode = argv[1];
  std::ifstream setup(argv[2]), in(argv[3]);
  std::ofstream out(argv[4]);
  opcovHostDiscardLogs(1);
  opcovHostSetCache(0);
  opcovHostSkipKernels(1);
  if (aclInit(nullptr) != ACL_SUCCESS || aclrtSetDevice(0) != ACL_SUCCESS) {
    GiveUp("The host runtime did not start");
  }
  Space space;
  setup >> space;
  Counters counters(setup);
  if (mode == "explore") Explorer(in, space, counters).Run(out);
  if (mode == "replay") Replay(in, space, counters, out);
  if (mode == "shrink") Shrink(in, space, counters, out);
  if (mode == "fail") FailCalls(in, counters, out);
  for (int index = 0; mode == "poses" && opcovHostPose(index); ++index) {
    out << opcovHostPose(index) << '\n';
  }
  if (!setup || !in || !out.flush()) GiveUp("Could not read the input or write the output");
  // An ordinary exit would write the counters to disk.
  _exit(0);
}
