// Takes a candidate of an OpDef through shape inference and tiling, with no API.
// launch.cpp is compiled apart, since only it depends on the runtime's own headers.
#pragma once

#include "space.h"

namespace opcov::search {

// A launch's status, if it is not 0. launches/codec.py has the same numbers.
constexpr int kRefusedByShapes = 1, kRefusedByTiling = 2;
// It was accepted, but only because it skipped a check that the toolkit makes, or it is too large.
constexpr int kOutsideSpace = -4;

// What the operator's host code made of a launch.
struct Decision {
  bool inferred = false;  // Shape inference gave every output a known shape.
  bool tiled = false;
  bool from_stand_in = false;
  uint64_t key = 0;
  uint32_t blocks = 0;
  std::vector<uint32_t> words;  // The tiling data.
};

// What the loaded libraries have for one operator type.
struct Registered {
  bool shapes = false, tiling = false;
  std::vector<int> constants;  // The inputs whose values they read.
  OPCOV_JSON_FIELDS(shapes, tiling, constants)
};

Registered FindRegistered(const std::string& type);

// Gives the candidate's outputs the shapes that shape inference finds. Returns the status.
int PlanLaunch(const Space& space, Candidate& candidate, Decision& decision);

}  // namespace opcov::search
