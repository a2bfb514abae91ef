// ---- Input patterns ----

struct Pattern {
  // Fills the tensor from `start` on.
  void (*fill)(const Pattern&, Tensor&, int64_t start, uint64_t seed) = nullptr;
  std::vector<Value> numbers = {};
  uint64_t seed = 0;
  double step = 0;
  std::vector<Value> first = {};  // These come before the pattern starts.
};

// SplitMix64: the same numbers from every compiler and library.
class Draws {
 public:
  explicit Draws(uint64_t seed) : state_(seed) {}

  HOT double Unit() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return static_cast<int64_t>((z ^ z >> 31) >> 11) * kDouble.unit_roundoff;
  }

  HOT double Between(double low, double high) {
    const double share = Unit();
    return low * (1 - share) + high * share;
  }

 private:
  uint64_t state_;
};

Value Highest(DType type) {
  if (!IsWhole(type)) return kFormatOf[type].largest;
  return type == kBool ? 1 : ~uint64_t{0} >> (64 - 8 * kSizeOf[type] + IsSigned(type));
}

Value Lowest(DType type) {
  if (!IsWhole(type)) return -kFormatOf[type].largest;
  return IsSigned(type) ? static_cast<int64_t>(~Highest(type).bits) : 0;
}

// The largest double that converts to the type.
double HighestDraw(DType type) {
  const double highest = Highest(type).re;
  return IsWhole(type) && kSizeOf[type] == 8 ? std::nextafter(highest, 0) : highest;
}

template <typename Draw>
HOT void FillWithDraws(Tensor& tensor, int64_t start, Draw draw) {
  const double lowest = Lowest(tensor.dtype).re, highest = HighestDraw(tensor.dtype);
  const bool complex = IsComplex(tensor.dtype);
  for (int64_t index = start; index < tensor.count; ++index) {
    const double real = Clamp(draw(), lowest, highest);
    tensor.Set(index, {real, complex ? Clamp(draw(), lowest, highest) : 0});
  }
}

void FillUniform(const Pattern& pattern, Tensor& tensor, int64_t start, uint64_t seed) {
  const DType type = tensor.dtype;
  const double step = IsWhole(type) ? Max(pattern.step, 1) : pattern.step;
  double low = Clamp(pattern.numbers[0].re, Lowest(type).re, HighestDraw(type));
  double high = Clamp(pattern.numbers[1].re, Lowest(type).re, HighestDraw(type));
  if (step != 0) {
    low = std::ceil(low / step);
    high = std::floor(high / step) + 1;
  }
  Draws draws(seed);
  FillWithDraws(tensor, start, [&]() __attribute__((always_inline)) {
    const double drawn = draws.Between(low, high);
    return step == 0 ? drawn : __builtin_floor(drawn) * step;
  });
}

void FillNormal(const Pattern& pattern, Tensor& tensor, int64_t start, uint64_t seed) {
  const double mean = pattern.numbers[0].re, deviation = pattern.numbers[1].re;
  Draws draws(seed);
  FillWithDraws(tensor, start, [&] {
    const double radius = std::sqrt(-2 * std::log(1 - draws.Unit()));
    return mean + deviation * radius * std::cos(2 * std::acos(-1.0) * draws.Unit());
  });
}

void FillMixed(const Pattern& pattern, Tensor& tensor, int64_t start, uint64_t seed) {
  const double low = std::log(pattern.numbers[0].re), high = std::log(pattern.numbers[1].re);
  Draws draws(seed);
  FillWithDraws(tensor, start, [&] {
    const double size = std::exp(draws.Between(low, high));
    return draws.Unit() < 0.5 ? -size : size;
  });
}

void FillRamp(const Pattern& pattern, Tensor& tensor, int64_t start, uint64_t) {
  const Value from = pattern.numbers[0], step = pattern.numbers[1];
  const bool exact = from.whole && step.whole && IsWhole(tensor.dtype);
  for (int64_t n = 0; start + n < tensor.count; ++n) {
    tensor.Set(start + n, exact ? Value(from.bits + n * step.bits) : Value(from.re + n * step.re));
  }
}

void FillCycle(const Pattern& pattern, Tensor& tensor, int64_t start, uint64_t) {
  const Value* values = pattern.numbers.data();
  const int64_t period = pattern.numbers.size();
  for (int64_t n = 0; start + n < tensor.count; ++n) tensor.Set(start + n, values[n % period]);
}

std::vector<Value> SpecialValues(DType type) {
  if (IsWhole(type)) return {0, 1, -1, Highest(type), 1, Lowest(type), -1};
  const Format& format = kFormatOf[type];
  const double subnormal = format.smallest_normal * 2 * format.unit_roundoff;
  return {
      0.0,  -0.0,  subnormal, format.smallest_normal, 1.0, -1.0, format.largest, -format.largest,
      kInf, -kInf, kNan};
}

Value Negated(const Value& value) {
  Value negated(-value.re, -value.im);
  negated.bits = -value.bits;
  negated.whole = value.whole;
  return negated;
}
