// Mul, and Muls, whose factor is an attribute. A real product is rounded once.
#include "kernels/src/elements.h"

namespace opcov::host {
namespace {

void RunMul(const ModelCall& call) {
  const op::DataType type = call.output.layout.type;
  // Add's APIs scale by alpha with this kernel.
  if (call.Has("ignore-factor") || call.Has("ignore-alpha"))
    return Copy(call.inputs[0], call.output);
  const bool lostSign = call.Has("lost-sign");
  if (op::IsComplexType(type)) {
    MapPairs<Complex>(call, [lostSign, byParts = call.Has("product-by-parts")](Complex a,
                                                                               Complex b) {
      const Complex product = byParts ? Complex(a.real() * b.real(), a.imag() * b.imag()) : a * b;
      return lostSign ? Complex(std::abs(product.real()), product.imag()) : product;
    });
  } else if (op::IsFloatingType(type)) {
    MapPairs<double>(call, [=](double a, double b) { return lostSign ? std::abs(a * b) : a * b; });
  } else {
    MapPairs<int64_t>(call, [](uint64_t a, uint64_t b) { return a * b; });
  }
}

void RunMuls(const ModelCall& call) {
  float factor = call.launch.Number(0);
  ModelCall withFactor = call;
  withFactor.inputs.push_back({{ge::DT_FLOAT}, reinterpret_cast<unsigned char*>(&factor)});
  RunMul(withFactor);
}

const ModelRegistration mulModels{
    {"Mul", Route::kAiCore, RunMul},
    {"Muls", Route::kAiCore, RunMuls, 1},
};

}  // namespace
}  // namespace opcov::host
