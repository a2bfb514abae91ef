// usage: engine explore|replay GRAPHS INPUT OUTPUT. engine.py writes and reads the files.
#include <fstream>

#include "explore.h"
#include "replay.h"

int main(int argc, char** argv) {
  using namespace opcov::search;
  if (argc != 5) GiveUp("usage: engine explore|replay GRAPHS INPUT OUTPUT");
  std::ifstream graphs(argv[2]), in(argv[3]);
  std::ofstream out(argv[4]);
  opcovHostDiscardLogs(1);
  opcovHostSetCache(0);
  Counters counters(graphs);
  if (std::string_view(argv[1]) == "explore") {
    Explorer(in, counters).Run(out);
  } else {
    Replay(in, counters, out);
  }
  if (!graphs || !in || !out.flush()) GiveUp("Could not read the input or write the output");
  // An ordinary exit would write the counters to disk.
  _exit(0);
}
