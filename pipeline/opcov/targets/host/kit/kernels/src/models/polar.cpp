// Polar: magnitude * (cos(angle) + i sin(angle)), computed in double and rounded once.
#include "kernels/src/elements.h"

namespace opcov::host {
namespace {

void RunPolar(const ModelCall& call) {
  const bool swapped = call.Has("swapped-parts");
  const bool conjugate = call.Has("conjugate");
  const bool unit = call.Has("ignore-magnitude");
  MapPairs<Complex>(call, [=](Complex magnitude, Complex angle) {
    const double length = unit ? 1 : magnitude.real();
    const double real = length * std::cos(angle.real());
    const double imaginary = length * std::sin(conjugate ? -angle.real() : angle.real());
    return swapped ? Complex(imaginary, real) : Complex(real, imaginary);
  });
}

const ModelRegistration polarModels{{"Polar", Route::kAiCore, RunPolar}};

}  // namespace
}  // namespace opcov::host
