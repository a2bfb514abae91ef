// max(0, x) + min(0, alpha * (exp(x / alpha) - 1)). For either sign of alpha the second term has
// the sign of x, so only one of the two counts.
void Reference(const Call& call, Checker& check) {
  const Tensor& self = call["self"];
  // The API takes a double, and the attribute behind it is a float.
  const double alpha = static_cast<float>(call.Real("alpha"));
  for (int64_t index = 0; index < check.count; ++index) {
    const double x = self.At(index).re;
    if (x >= 0) {
      check.Expect(index, {x, FLT_MIN});
      continue;
    }
    const double exponent = x / alpha, power = std::exp(exponent);
    // Kernels work in float32, where exp magnifies the rounding of its argument.
    const double roundings = 2 + (power > 0 ? power * (6 + 2 * Abs(exponent)) : 0);
    const double slack = Abs(alpha) * roundings * kSingle.unit_roundoff;
    check.Expect(index, {alpha * std::expm1(exponent), slack, IsFinite(x) && power > FLT_MAX});
  }
}
