// What a CPU model of a kernel is given, and how it registers.
#pragma once

#include "kernels/src/launch.h"

namespace opcov::host {

// A tensor in memory that the runtime can dereference.
struct View {
  Layout layout;
  unsigned char* first;  // The element at index 0 of every axis.
};

// A launch with its tensors opened. Models take single inputs and make one output.
struct ModelCall {
  // Whether OPCOV_HOST_FAULT switches the named fault on for this launch's route.
  bool Has(const char* fault) const;

  const Launch& launch;
  std::vector<View> inputs;
  View output;  // Contiguous, except for the copying model's.
};

// How the shape of a model's output follows from its inputs.
enum class Shapes { kBroadcast, kAsFirstInput, kListedInFirstInput, kFirstInputStretched };

struct Model {
  const char* type;
  Route route;  // Where an AI Core launch of this type runs.
  void (*run)(const ModelCall& call);
  size_t inputCount = 2;
  Shapes shapes = Shapes::kBroadcast;
};

std::vector<Model>& Models();
const Model* FindModel(const char* type);

// Null when nothing here can compute the launch.
const Model* ModelFor(const Launch& launch);

struct ModelRegistration {
  ModelRegistration(std::initializer_list<Model> models) {
    Models().insert(Models().end(), models);
  }
};

// The faults that spoil any output apply only to the launch that makes the call's result.
void RunModel(const Model& model, ModelCall& call, bool makesResult);

}  // namespace opcov::host
