HOT double Size(const Value& value) { return Abs(value.re) + Abs(value.im); }

// self * other. `other` may be a scalar, and the two broadcast.
void Reference(const Call& call, Checker& check) {
  const Tensor &self = call["self"], &other = call["other"];
  const DType type = call.computed_in;
  Cursor in_self = self.BroadcastTo(check.shape), in_other = other.BroadcastTo(check.shape);
  if (IsWhole(type)) {
    for (int64_t index = 0; index < check.count; ++index) {
      const uint64_t product = self.At(in_self.Next()).bits * other.At(in_other.Next()).bits;
      check.Expect(index, {Wrap(product, type)});
    }
    return;
  }
  // A scalar of double precision may be narrowed, unless the tensor has that precision too.
  const bool narrowed =
      other.shape.empty() && self.dtype != type && kFormatOf[type].largest > FLT_MAX;
  const Format format = narrowed ? kSingle : kFormatOf[type];
  const int roundings =
      (self.dtype != type) + (other.dtype != type || narrowed) + (IsComplex(type) ? 3 : 1);
  // Twice in float64, where this reference rounds as well.
  const double unit = format.unit_roundoff * (format.largest > FLT_MAX ? 2 : 1) * 1.02;
  // Below the normal range float16 keeps a fixed spacing; wider types may flush to zero.
  const double tiny = format.smallest_normal * (type == kFloat16 ? unit : 1);
  for (int64_t index = 0; index < check.count; ++index) {
    const Value a = self.At(in_self.Next()), b = other.At(in_other.Next());
    Value product(a.re * b.re);
    if (IsComplex(type)) product = {product.re - a.im * b.im, a.re * b.im + a.im * b.re};
    const double size = Size(a) * Size(b);
    const double flushed = (Size(a) < format.smallest_normal ? Size(b) : 0) +
                           (Size(b) < format.smallest_normal ? Size(a) : 0);
    const double slack = unit * roundings * size + tiny * (1 + flushed);
    const double largest = Max(Max(Size(a), Size(b)), size + slack);
    // A complex product may spread an infinity or NaN to the other part.
    const bool may_overflow = IsFinite(size) ? largest > format.largest : IsComplex(type);
    check.Expect(index, {product, slack, may_overflow});
  }
}
