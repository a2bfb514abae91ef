// Mul, and Muls, whose factor is an attribute. A real product is rounded once.
#include "kernels/src/elements.h"

namespace opcov::host {
namespace {

void RunMul(const Launch& launch) {
  const op::DataType type = launch.output.layout.type;
  // Add's APIs scale by alpha with this kernel.
  if (launch.Has("ignore-factor") || launch.Has("ignore-alpha"))
    return Copy(launch.inputs[0], launch.output);
  const bool lostSign = launch.Has("lost-sign");
  if (op::IsComplexType(type)) {
    MapPairs<Complex>(launch, [lostSign, byParts = launch.Has("product-by-parts")](Complex a,
                                                                                   Complex b) {
      const Complex product = byParts ? Complex(a.real() * b.real(), a.imag() * b.imag()) : a * b;
      return lostSign ? Complex(std::abs(product.real()), product.imag()) : product;
    });
  } else if (op::IsFloatingType(type)) {
    MapPairs<double>(launch,
                     [=](double a, double b) { return lostSign ? std::abs(a * b) : a * b; });
  } else {
    MapPairs<int64_t>(launch, [](uint64_t a, uint64_t b) { return a * b; });
  }
}

void RunMuls(const Launch& launch) {
  float factor = launch.Attribute(0);
  Launch withFactor = launch;
  withFactor.inputs.push_back({{ge::DT_FLOAT}, reinterpret_cast<unsigned char*>(&factor)});
  RunMul(withFactor);
}

const KernelRegistration mulKernels{
    {"Mul", Route::kAiCore, RunMul},
    {"Muls", Route::kAiCore, RunMuls, 1},
};

}  // namespace
}  // namespace opcov::host
