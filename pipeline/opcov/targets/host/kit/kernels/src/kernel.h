// What a CPU kernel is given, and how it registers.
#pragma once

#include "opdev/make_op_executor.h"

namespace opcov::host {

enum class Route { kNone, kAiCore, kCube, kAiCpu };
const char* RouteName(Route route);

struct View {
  Layout layout;
  unsigned char* first;  // The element at index 0 of every axis.
};

// The lowest and highest element offsets of a view. False if it is empty or they overflow.
bool Reach(const Layout& layout, int64_t& lowest, int64_t& highest);

struct Launch {
  // Whether OPCOV_HOST_FAULT switches the named fault on for this launch's route.
  bool Has(const char* fault) const;

  Route route;
  std::vector<View> inputs;
  View output;  // Contiguous, except for the copying kernel's.
  std::vector<Attribute> attributes;
};

struct Kernel {
  const char* type;
  Route route;  // Where an AI Core launch of this type runs.
  void (*run)(const Launch& launch);
  // The faults that spoil any output apply only to the kernel that makes an operator's result.
  bool makesResult = false;
};

std::vector<Kernel>& Kernels();

struct KernelRegistration {
  KernelRegistration(std::initializer_list<Kernel> kernels) {
    Kernels().insert(Kernels().end(), kernels);
  }
};

// False when the rest of the plan must be skipped, so that the output stays unwritten.
bool RunKernel(const Kernel& kernel, Launch& launch);

}  // namespace opcov::host
