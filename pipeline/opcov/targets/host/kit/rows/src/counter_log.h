// Tells a search what each row ran of its kernel, and leaves the counters as they are.
#pragma once

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "rows/src/gcov.h"

namespace opcov::host {

class CounterLog {
 public:
  explicit CounterLog(const char* path) : file_(path, std::ios::app) {}

  // A line for each function that ran since the last call: the row, the function's identifier,
  // what was added to each counter, a colon, and the path of its .gcda.
  void Write(int row) {
    for (const std::string& name : LoadedLibraries()) {
      // A kernel's library binds its own symbols, and so has a list of objects to itself.
      const auto [known, isNew] = masters_.try_emplace(name);
      if (isNew) known->second = MasterOf(name);
      const GcovLibrary* library = known->second ? known->second->libraries : nullptr;
      for (auto* object = library ? library->objects : nullptr; object; object = object->next) {
        ForEachFunction(*object, [&](const GcovFunction& function) { Write(row, function); });
      }
    }
    file_.flush();
  }

 private:
  static std::vector<std::string> LoadedLibraries() {
    std::vector<std::string> names;
    const auto add = [](dl_phdr_info* library, size_t, void* list) {
      static_cast<std::vector<std::string>*>(list)->push_back(library->dlpi_name);
      return 0;
    };
    dl_iterate_phdr(add, &names);
    return names;
  }

  // Null unless the library is a kernel with counters.
  static const GcovMaster* MasterOf(const std::string& name) {
    void* library = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr || dlsym(library, "opcovEntry") == nullptr) return nullptr;
    return static_cast<const GcovMaster*>(dlsym(library, "__gcov_master"));
  }

  void Write(int row, const GcovFunction& function) {
    std::vector<int64_t>& before = before_[&function];
    before.resize(function.counter_count);
    if (std::equal(before.begin(), before.end(), function.counters)) return;
    file_ << row << ' ' << function.ident;
    for (size_t arc = 0; arc < before.size(); ++arc) {
      file_ << ' ' << function.counters[arc] - before[arc];
      before[arc] = function.counters[arc];
    }
    file_ << ':' << function.owner->filename << '\n';
  }

  std::ofstream file_;
  std::map<std::string, const GcovMaster*> masters_;
  std::map<const GcovFunction*, std::vector<int64_t>> before_;
};

}  // namespace opcov::host
