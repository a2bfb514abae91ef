// Runs a launch on the checkout's own kernel.
//
// OPCOV_KERNELS names the folder that the build made for them. Whatever takes a compiler or the
// kernel's sources is asked of the launcher, a Python process that starts with the first request.
#pragma once

#include "kernels/src/launch.h"

namespace opcov::host {

// What the call around a launch knows of one operand.
struct OperandUse {
  // Whether a kernel may rely on what it holds. A test's own filling of an output does not count.
  bool defined = true;
  // Whether anything reads it afterwards.
  bool needed = true;
};

struct KernelResult {
  bool started = false;
  // Empty if the outputs hold the kernel's values.
  std::string whyNot;
  // For each output whose shape the kernel decides, its place among the outputs and that shape.
  std::vector<std::pair<size_t, op::Shape>> shapes;
};

// arguments.cpp. `uses` are in the order of ForEachOperand.
KernelResult RunKernel(const Launch& launch, const std::vector<OperandUse>& uses);

// requests.cpp
struct CompiledKernel {
  void* library = nullptr;
  bool autoSync = true;
  // Whether each launch goes to CheckValues.
  bool hasGolden = false;
  // Set if there is no library.
  std::string whyNot;
};
CompiledKernel KernelFor(const Launch& launch);
// Hands over the machine's report. Gives the reason why the launch did not finish, if it did not.
std::string ReportOutcome(const Launch& launch, const char* report);
// `dumped` is a JSON object that says where the launch's tensors lie in the dump.
// Gives the reason if the launcher failed.
std::string CheckValues(const Launch& launch, const std::string& dumped);
// For a request that is about no launch. `detail` is JSON.
std::string AskLauncher(const char* request, const std::string& detail);

// The dump is a file in memory, through which tensors pass to the launcher and back.
// This gives the place of the bytes in it, or -1 if there is no room.
int64_t AppendToDump(const void* data, size_t bytes);
void ReadDump(void* data, size_t bytes, int64_t at);
void ClearDump();

// Makes a finding of a launch with a block count that a device refuses.
void ReportRefusal(const Launch& launch);

// The bytes that a generated API offers its tiling, as far as the build could tell, or 0.
size_t DeclaredRoom(const Launch& launch);

// With OPCOV_SHOW_TILINGS, prints what its tiling decided.
void ShowTiling(const Launch& launch);

// One line in OPCOV_LAUNCH_LOG. `ran` is "kernel", "model" or "nothing".
void LogLaunch(const Launch& launch, const char* ran, const std::string& whyNoKernel);

}  // namespace opcov::host
