// What the launcher gives the machine, and gets back. Plain C types, so that tests can use ctypes.
#pragma once

#include <cstddef>
#include <cstdint>

namespace opcov::aicore {

enum class Role : uint8_t { kInput, kOutput, kWorkspace };

// Global memory that a kernel may touch. Regions may overlap, as those of an in-place call do.
struct Region {
  const char* name;
  void* begin;
  size_t bytes;
  uint32_t elementBytes;
  Role role;
  // Whether it holds values already.
  bool initialised;
  // For an output whose size the kernel decides.
  bool mayStayUnwritten;
};

struct Launch {
  // Runs one block. Its library is compiled with the flags of kernels/library.py.
  void (*entry)(void* const* arguments);
  void* const* arguments;
  size_t argumentCount;
  const Region* regions;
  size_t regionCount;
  uint64_t tilingKey;
  void* systemWorkspace;
  uint32_t blocks;
  uint32_t arch;  // As in __NPU_ARCH__.
  uint32_t vectorCores;
  uint32_t unifiedBufferBytes;
  bool autoSync;
  // Whether the report says which call wrote each part of each output.
  bool listWriters;
  // If set, it is asked about an output that the kernel left partly unwritten.
  bool (*hasSpareRoom)(const void* context, const void* output);
  const void* context;
  // The arguments as a device gets them, in one of the regions. It may be null.
  const void* parameters;
};

struct Outcome {
  // False if a fault or a missing call ended the launch, so that its outputs mean nothing.
  bool finished;
  uint32_t findings;
  // One line of JSON, valid until the next launch. kernels/reports.py describes and reads it.
  const char* report;
};

}  // namespace opcov::aicore

extern "C" void opcovRunKernel(const opcov::aicore::Launch* launch,
                               opcov::aicore::Outcome* outcome);
