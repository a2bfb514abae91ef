// Assertions and printing.
#pragma once

#include "opcov/ascendc/tensors.h"

namespace opcov::aicore {

[[noreturn]] void Trapped(const char* call, const char* reason);
void PrintText(const char* format, ...);
void PrintElements(const void* at, Type type, uint32_t label, uint32_t count);

template <typename T>
auto Printable(T value) {
  if constexpr (std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>) {
    return double{value};
  } else {
    return value;
  }
}

}  // namespace opcov::aicore

// A device's build leaves these out, arguments and all.
#ifndef ASSERT
#define ASSERT(...)
#endif
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)

#define ascendc_assert(condition, ...) \
  ((condition) ? void() : opcov::aicore::Trapped("assert", "the assertion " #condition " fails"))
#undef assert
#define assert(...) ascendc_assert(__VA_ARGS__)

namespace AscendC {

inline void Trap() { opcov::aicore::Trapped(__func__, "the kernel traps"); }

template <typename... Values>
void printf(const char* format, Values... values) {
  opcov::aicore::PrintText(format, opcov::aicore::Printable(values)...);
}

template <typename... Values>
void PRINTF(const char* format, Values... values) {
  AscendC::printf(format, values...);
}

template <typename T, template <typename> class Tensor>
void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count) {
  opcov::aicore::PrintElements(reinterpret_cast<const void*>(tensor.GetPhyAddr()),
                               opcov::aicore::kTypeOf<T>, label, count);
}

template <typename T, template <typename> class Tensor>
void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count, const ShapeInfo& shape) {
  for (int axis = 0; axis < shape.shapeDim; ++axis)
    AscendC::printf("%s%u", axis ? " x " : "shape ", shape.shape[axis]);
  AscendC::printf("\n");
  DumpTensor(tensor, label, count);
}

template <typename T, template <typename> class Tensor>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t offset, uint32_t count) {
  DumpTensor(tensor[offset], label, count);
}

}  // namespace AscendC
