// The kernels behind the Add APIs: Add, and Axpy (a + alpha * b).
#include "kernels/src/elements.h"

namespace opcov::host {
namespace {

// Computes first + alpha * second. An fp32 product is rounded before the sum, as without an FMA.
void AddScaled(ModelCall call, const View& alphaView) {
  call.inputs.resize(2);
  const op::DataType type = call.output.layout.type;
  const auto alphaAs = [&](auto alpha) {
    if (!call.Has("ignore-alpha")) Load(alphaView.layout.type, alphaView.first, 1, 1, &alpha);
    return alpha;
  };
  if (op::IsComplexType(type)) {
    // Multiplying by 1 + 0i would turn an infinite part into NaN.
    MapPairs<Complex>(call, [alpha = alphaAs(Complex{1})](Complex a, Complex b) {
      return a + (alpha == 1.0 ? b : alpha * b);
    });
  } else if (op::IsFloatingType(type)) {
    MapPairs<double>(call, [alpha = alphaAs(1.0), type](double a, double b) {
      return a + (type == ge::DT_DOUBLE ? alpha * b : static_cast<float>(alpha * b));
    });
  } else {
    MapPairs<int64_t>(
        call, [alpha = alphaAs(int64_t{1})](uint64_t a, uint64_t b) { return a + alpha * b; });
  }
}

void AddScaledBy(const ModelCall& call, float alpha) {
  AddScaled(call, {{ge::DT_FLOAT, {}, {}}, reinterpret_cast<unsigned char*>(&alpha)});
}

void RunAdd(const ModelCall& call) { AddScaledBy(call, 1); }

void RunAxpy(const ModelCall& call) { AddScaledBy(call, call.launch.Number(0, 1)); }

void RunAxpyV2(const ModelCall& call) { AddScaled(call, call.inputs[2]); }

const ModelRegistration addModels{
    {"Add", Route::kAiCore, RunAdd},
    {"Axpy", Route::kAiCore, RunAxpy},
    {"AxpyV2", Route::kAiCore, RunAxpyV2, 3},
};

}  // namespace
}  // namespace opcov::host
