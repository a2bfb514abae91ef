// The kernels behind the Pow APIs: Pow, Pows (of a scalar), Square, and the Fill that gives 1^x.
// They compute in double and round once.
#include "kernels/src/elements.h"

namespace opcov::host {
namespace {

// It wraps around. A negative power is truncated towards zero, as in PyTorch.
uint64_t WholePower(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  uint64_t power = 1, square = base;
  for (uint64_t bits = exponent; bits != 0; bits >>= 1, square *= square) {
    if (bits & 1) power *= square;
  }
  return power;
}

void RunPow(const Launch& given) {
  Launch launch = given;
  if (launch.Has("swapped-operands")) std::swap(launch.inputs[0], launch.inputs[1]);
  const op::DataType type = launch.output.layout.type;
  if (op::IsComplexType(type)) {
    MapPairs<Complex>(launch, [](Complex base, Complex exponent) {
      return exponent == 0.0 ? 1 : std::pow(base, exponent);
    });
  } else if (op::IsFloatingType(type)) {
    const bool lostSign = launch.Has("lost-sign"), truncated = launch.Has("whole-exponent");
    MapPairs<double>(launch, [=](double base, double exponent) {
      return std::pow(lostSign ? std::abs(base) : base,
                      truncated ? std::trunc(exponent) : exponent);
    });
  } else {
    MapPairs<int64_t>(launch, WholePower);
  }
}

void RunSquare(const Launch& launch) {
  int64_t two = 2;
  Launch withExponent = launch;
  withExponent.inputs.push_back({{ge::DT_INT64}, reinterpret_cast<unsigned char*>(&two)});
  RunPow(withExponent);
}

void RunFill(const Launch& launch) {
  Copy({{launch.inputs[1].layout.type}, launch.inputs[1].first}, launch.output);
}

const KernelRegistration powKernels{
    {"Pow", Route::kAiCore, RunPow},
    {"Pows", Route::kAiCore, RunPow},
    {"Square", Route::kAiCore, RunSquare, 1},
    {"Fill", Route::kAiCore, RunFill, 2, Shapes::kListedInFirstInput},
};

}  // namespace
}  // namespace opcov::host
