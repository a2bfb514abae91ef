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

void RunPow(const ModelCall& given) {
  ModelCall call = given;
  if (call.Has("swapped-operands")) std::swap(call.inputs[0], call.inputs[1]);
  const op::DataType type = call.output.layout.type;
  if (op::IsComplexType(type)) {
    MapPairs<Complex>(call, [](Complex base, Complex exponent) {
      return exponent == 0.0 ? 1 : std::pow(base, exponent);
    });
  } else if (op::IsFloatingType(type)) {
    const bool lostSign = call.Has("lost-sign"), truncated = call.Has("whole-exponent");
    MapPairs<double>(call, [=](double base, double exponent) {
      return std::pow(lostSign ? std::abs(base) : base,
                      truncated ? std::trunc(exponent) : exponent);
    });
  } else {
    MapPairs<int64_t>(call, WholePower);
  }
}

void RunSquare(const ModelCall& call) {
  int64_t two = 2;
  ModelCall withExponent = call;
  withExponent.inputs.push_back({{ge::DT_INT64}, reinterpret_cast<unsigned char*>(&two)});
  RunPow(withExponent);
}

void RunFill(const ModelCall& call) {
  Copy({{call.inputs[1].layout.type}, call.inputs[1].first}, call.output);
}

const ModelRegistration powModels{
    {"Pow", Route::kAiCore, RunPow},
    {"Pows", Route::kAiCore, RunPow},
    {"Square", Route::kAiCore, RunSquare, 1},
    {"Fill", Route::kAiCore, RunFill, 2, Shapes::kListedInFirstInput},
};

}  // namespace
}  // namespace opcov::host
