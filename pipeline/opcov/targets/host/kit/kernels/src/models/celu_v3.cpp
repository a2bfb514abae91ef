// CeluV3: max(0, x) + min(0, alpha * (exp(x / alpha) - 1)), computed in double and rounded once.
#include "kernels/src/elements.h"

namespace opcov::host {
namespace {

void RunCelu(const ModelCall& call) {
  const bool ignoreAlpha = call.Has("ignore-alpha");
  const bool unscaled = call.Has("unscaled-exponent");
  const bool relu = call.Has("negative-zeroed");
  MapPairs<double>(call, [=](double x, double alpha) {
    if (x > 0) return x;
    if (ignoreAlpha) alpha = 1;
    return relu ? 0 : alpha * std::expm1(unscaled ? x : x / alpha);
  });
}

const ModelRegistration celuModels{{"CeluV3", Route::kAiCore, RunCelu}};

}  // namespace
}  // namespace opcov::host
