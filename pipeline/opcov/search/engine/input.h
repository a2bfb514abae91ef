// Reading the engine's input: integers, with each list led by its length.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <istream>
#include <string>
#include <vector>

namespace opcov::search {

template <typename T>
std::istream& operator>>(std::istream& in, std::vector<T>& items) {
  size_t size = 0;
  in >> size;
  items.resize(size);
  for (T& item : items) in >> item;
  return in;
}

[[noreturn]] inline void GiveUp(const std::string& cause) {
  std::fprintf(stderr, "[ERROR] %s\n", cause.c_str());
  std::_Exit(2);
}

}  // namespace opcov::search
