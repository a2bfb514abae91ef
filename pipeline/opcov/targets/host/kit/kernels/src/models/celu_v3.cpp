// CeluV3: max(0, x) + min(0, alpha * (exp(x / alpha) - 1)), computed in double and rounded once.
#include "kernels/src/elements.h"

namespace opcov::host {
namespace {

void RunCelu(const ModelCall& call) {
  const bool ignoreAlpha = call.Has("ignore-alpha");
  const bool unscaled = call.Has("unscaled-exponent");
  const bool relu = call.Has("negative-zeroed");
  const double alpha = ignoreAlpha ? 1 : call.launch.Number(0, 1);
  double values[Runs::kLongest];
  Runs runs(call.inputs, call.output);
  while (const int64_t length = runs.Next()) {
    runs.Read(0, values);
    std::transform(values, values + length, values, [=](double x) {
      if (x > 0) return x;
      return relu ? 0 : alpha * std::expm1(unscaled ? x : x / alpha);
    });
    runs.Write(values);
  }
}

const ModelRegistration celuModels{{"CeluV3", Route::kAiCore, RunCelu, 1}};

}  // namespace
}  // namespace opcov::host
