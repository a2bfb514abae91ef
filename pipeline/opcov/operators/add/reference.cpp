HOT double Size(const Value& value) { return Abs(value.re) + Abs(value.im); }

HOT Value WholeSum(const Value& self, const Value& other, const Value& alpha, DType type) {
  if (type == kBool) return self.bits || (other.bits && alpha.bits) ? 1 : 0;
  return Wrap(self.bits + alpha.bits * other.bits, type);
}

// self + alpha * other. Either operand may be a scalar, and the two broadcast.
void Reference(const Call& call, Checker& check) {
  const Tensor &self = call["self"], &other = call["other"];
  const Value alpha = call["alpha"].At(0);
  const DType type = call.computed_in;
  Cursor in_self = self.BroadcastTo(check.shape), in_other = other.BroadcastTo(check.shape);
  if (IsWhole(type)) {
    for (int64_t index = 0; index < check.count; ++index) {
      check.Expect(index,
                   {WholeSum(self.At(in_self.Next()), other.At(in_other.Next()), alpha, type)});
    }
    return;
  }
  // Integers and a float64 scalar may be added in the output's float32.
  const bool narrowed = type == kFloat64 && check.dtype == kFloat32;
  const Format format = narrowed ? kSingle : kFormatOf[type];
  const bool scaled = alpha.re != 1 || alpha.im != 0;
  // How often a correct kernel may round each term: conversions, alpha, the product.
  const int self_roundings = self.dtype != type || narrowed;
  const int product_roundings =
      (other.dtype != type || narrowed) + scaled * (IsComplex(type) ? 4 : 2);
  // Twice in float64, where this reference rounds as well.
  const double unit = format.unit_roundoff * (format.largest > FLT_MAX ? 2 : 1) * 1.02;
  // Below the normal range float16 keeps a fixed spacing; wider types may flush to zero.
  const double tiny = format.smallest_normal * (type == kFloat16 ? unit : 1);
  for (int64_t index = 0; index < check.count; ++index) {
    const Value a = self.At(in_self.Next()), b = other.At(in_other.Next());
    Value product(b.re, b.im);
    if (scaled) product.re = alpha.re * b.re;
    if (scaled && IsComplex(type)) {
      product = {product.re - alpha.im * b.im, alpha.re * b.im + alpha.im * b.re};
    }
    const Value sum(a.re + product.re, a.im + product.im);
    const double rounded = Size(sum) + self_roundings * Size(a) + product_roundings * Size(product);
    const double largest = Max(Max(Size(a), Size(b)), Max(Size(product), Size(sum)));
    const double slack = unit * rounded + tiny * (3 + Size(alpha) + scaled * Size(b));
    // A complex product, even by 1, may spread an infinity or NaN to the other part.
    const bool may_overflow =
        IsFinite(Size(a)) && IsFinite(Size(b)) ? largest + slack > format.largest : IsComplex(type);
    check.Expect(index, {sum, slack, may_overflow});
  }
}
