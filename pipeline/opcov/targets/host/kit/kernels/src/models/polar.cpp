// Polar: magnitude * (cos(angle) + i sin(angle)), computed in double and rounded once.
#include "kernels/src/elements.h"

namespace opcov::host {
namespace {

void RunPolar(const Launch& launch) {
  const bool swapped = launch.Has("swapped-parts");
  const bool conjugate = launch.Has("conjugate");
  const bool unit = launch.Has("ignore-magnitude");
  MapPairs<Complex>(launch, [=](Complex magnitude, Complex angle) {
    const double length = unit ? 1 : magnitude.real();
    const double real = length * std::cos(angle.real());
    const double imaginary = length * std::sin(conjugate ? -angle.real() : angle.real());
    return swapped ? Complex(imaginary, real) : Complex(real, imaginary);
  });
}

const KernelRegistration polarKernels{{"Polar", Route::kAiCore, RunPolar}};

}  // namespace
}  // namespace opcov::host
