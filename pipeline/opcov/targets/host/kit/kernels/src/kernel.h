// What a CPU kernel is given, and how it registers.
#pragma once

#include "opdev/common_types.h"

namespace opcov::host {

enum class Route { kNone, kAiCore, kCube, kAiCpu, kDsa };
const char* RouteName(Route route);

// Where the elements of a tensor lie in its storage.
struct Layout {
  op::DataType type = ge::DT_UNDEFINED;
  op::Shape shape;
  op::Strides strides;
  int64_t offset = 0;
};

struct View {
  Layout layout;
  unsigned char* first;  // The element at index 0 of every axis.
};

// The lowest and highest element offsets of a view. False if it is empty or they overflow.
bool Reach(const Layout& layout, int64_t& lowest, int64_t& highest);

bool IsDense(const op::Shape& shape, const op::Strides& strides);

struct Launch {
  // Whether OPCOV_HOST_FAULT switches the named fault on for this launch's route.
  bool Has(const char* fault) const;
  // A numeric attribute. An API may leave out those at the end.
  double Attribute(size_t index, double fallback = 0) const {
    return index < attributes.size() ? attributes[index] : fallback;
  }

  Route route;
  std::vector<View> inputs;
  View output;  // Contiguous, except for the copying kernel's.
  std::vector<double> attributes;
};

// How the shape of a model's output follows from its inputs.
enum class Shapes { kBroadcast, kAsFirstInput, kListedInFirstInput };

struct Kernel {
  const char* type;
  Route route;  // Where an AI Core launch of this type runs.
  void (*run)(const Launch& launch);
  size_t inputCount = 2;
  Shapes shapes = Shapes::kBroadcast;
};

std::vector<Kernel>& Kernels();
const Kernel* FindKernel(const char* type);

struct KernelRegistration {
  KernelRegistration(std::initializer_list<Kernel> kernels) {
    Kernels().insert(Kernels().end(), kernels);
  }
};

// The faults that spoil any output apply only to the kernel that makes the call's result.
// False when the rest of the plan must be skipped, so that the output stays unwritten.
bool RunKernel(const Kernel& kernel, Launch& launch, bool makesResult);

}  // namespace opcov::host
