// By repeated multiplication, wrapping around. A negative power is cut off towards zero.
HOT Value WholePower(const Value& base, const Value& exponent, DType type) {
  if (exponent.re < 0 && Abs(base.re) != 1) return 0;
  uint64_t power = 1;
  for (int bit = 63; bit >= 0; --bit) {
    power *= power;
    if (exponent.bits >> bit & 1) power *= base.bits;
  }
  return Wrap(power, type);
}

HOT Value ComplexPower(const Value& base, const Value& exponent) {
  if (exponent.re == 0 && exponent.im == 0) return 1.0;
  const double radius = std::hypot(base.re, base.im), angle = std::atan2(base.im, base.re);
  if (radius == 0 && exponent.re > 0) return 0.0;
  const double size = std::pow(radius, exponent.re) * std::exp(-exponent.im * angle);
  const double turn = exponent.re * angle + exponent.im * std::log(radius);
  return {size * std::cos(turn), size * std::sin(turn)};
}

// self ^ exponent, where either may be a scalar and the two broadcast; or 2 ^ self.
void Reference(const Call& call, Checker& check) {
  const bool exp2 = call.arguments.count("exponent") == 0;
  const Tensor &self = call["self"], &exponent = call[exp2 ? "self" : "exponent"];
  const DType type = !exp2 ? call.computed_in : IsWhole(self.dtype) ? kFloat32 : self.dtype;
  Cursor in_self = self.BroadcastTo(check.shape), in_exponent = exponent.BroadcastTo(check.shape);
  if (IsWhole(type)) {
    for (int64_t index = 0; index < check.count; ++index) {
      const Value base = Cast(self.At(in_self.Next()), type);
      check.Expect(index, {WholePower(base, Cast(exponent.At(in_exponent.Next()), type), type)});
    }
    return;
  }
  // A scalar of double precision may be narrowed, unless the tensor has that precision too.
  const bool narrowed =
      kFormatOf[type].largest > FLT_MAX && ((self.shape.empty() && exponent.dtype != type) ||
                                            (exponent.shape.empty() && self.dtype != type));
  const Format format = narrowed ? kSingle : kFormatOf[type];
  // Kernels work in at least float32.
  const double working = std::min(format.unit_roundoff, kSingle.unit_roundoff);
  for (int64_t index = 0; index < check.count; ++index) {
    // An operand is converted before the power is taken, and that rounding is magnified.
    const DType stored = !narrowed ? type : IsComplex(type) ? kComplex64 : kFloat32;
    const Value given = exp2 ? Value(2.0) : self.At(in_self.Next()),
                power = exponent.At(in_exponent.Next());
    const Value x = Cast(given, stored), y = Cast(power, stored);
    const Value result = IsComplex(type) ? ComplexPower(x, y) : Value(std::pow(x.re, y.re));
    const double size = Abs(result.re) + Abs(result.im), order = std::hypot(y.re, y.im);
    const double logarithm = Abs(std::log(std::hypot(x.re, x.im))) +
                             Abs(std::atan2(x.im, Abs(x.re))) +
                             (IsComplex(type) && x.re < 0 ? 4 : 0);
    // exp(y * log(x)) magnifies the roundings of its argument.
    double relative = format.unit_roundoff * 1.02 + working * (4 + 4 * order * logarithm);
    if (narrowed) relative += working * order;
    const double tiny = format.smallest_normal * (type == kFloat16 ? format.unit_roundoff : 1);
    const double slack = (IsFinite(relative) ? relative * size : 0) + tiny;
    // Libraries disagree about a complex power whose operands or parts are not finite.
    const bool unspecified = IsComplex(type) && !IsFinite(size + order + std::hypot(x.re, x.im));
    check.Expect(index, unspecified ? Expected{0.0, kInf, true}
                                    : Expected{result, slack,
                                               size + slack > format.largest && IsFinite(size)});
  }
}
