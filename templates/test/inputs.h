// ---- Input patterns ----

// SplitMix64: the same numbers from every compiler and library.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  HOT double Unit() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return static_cast<int64_t>((z ^ z >> 31) >> 11) * 0x1p-53;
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

std::vector<Value> SpecialValues(DType type) {
  if (IsWhole(type)) return {0, 1, -1, Highest(type), 1, Lowest(type), -1};
  const Format& format = kFormatOf[type];
  const double subnormal = format.smallest_normal * 2 * format.unit_roundoff;
  return {
      0.0,  -0.0,  subnormal, format.smallest_normal, 1.0, -1.0, format.largest, -format.largest,
      kInf, -kInf, kNan};
}

// Draws the random patterns, within the range of the type.
class Sampler {
 public:
  Sampler(const Pattern& pattern, DType type, uint64_t seed)
      : random_(seed),
        kind_(pattern.kind),
        a_(pattern.numbers.begin()[0].re),
        b_(pattern.numbers.begin()[1].re),
        step_(IsWhole(type) ? Max(pattern.step, 1) : pattern.step),
        lowest_(Lowest(type).re),
        highest_(IsWhole(type) && kSizeOf[type] == 8 ? std::nextafter(Highest(type).re, 0)
                                                     : Highest(type).re) {
    if (kind_ != kRandom) return;
    a_ = Clamp(a_);
    b_ = Clamp(b_);
    if (step_ == 0) return;
    a_ = std::ceil(a_ / step_);
    b_ = std::floor(b_ / step_) + 1;
  }

  HOT double Next() {
    if (kind_ == kRandom) {
      const double drawn = random_.Between(a_, b_);
      return step_ == 0 ? drawn : Clamp(__builtin_floor(drawn) * step_);
    }
    if (kind_ == kNormal) {
      const double radius = std::sqrt(-2 * std::log(1 - random_.Unit()));
      return Clamp(a_ + b_ * radius * std::cos(2 * M_PI * random_.Unit()));
    }
    const double size = std::exp(random_.Between(std::log(a_), std::log(b_)));
    return Clamp(random_.Unit() < 0.5 ? -size : size);
  }

 private:
  HOT double Clamp(double x) const { return x < lowest_ ? lowest_ : x > highest_ ? highest_ : x; }

  Random random_;
  PatternKind kind_;
  double a_, b_, step_, lowest_, highest_;
};

void FillRandomly(Tensor& tensor, int64_t start, Sampler sampler) {
  const bool complex = IsComplex(tensor.dtype);
  for (int64_t index = start; index < tensor.count; ++index) {
    const double real = sampler.Next();
    tensor.Set(index, {real, complex ? sampler.Next() : 0});
  }
}

void FillRamp(Tensor& tensor, int64_t start, const Value& from, const Value& step) {
  const bool exact = from.whole && step.whole && IsWhole(tensor.dtype);
  for (int64_t n = 0; start + n < tensor.count; ++n) {
    tensor.Set(start + n, exact ? Value(from.bits + n * step.bits) : Value(from.re + n * step.re));
  }
}

void FillCycle(Tensor& tensor, int64_t start, const std::vector<Value>& cycle) {
  const Value* values = cycle.data();
  const int64_t period = cycle.size();
  for (int64_t n = 0; start + n < tensor.count; ++n) tensor.Set(start + n, values[n % period]);
}

// `position` keeps two inputs with the same pattern and seed from being equal.
Tensor MakeTensor(const Argument& argument, uint64_t position) {
  Tensor tensor(argument.dtype, argument.shape);
  const Pattern& pattern = argument.values;
  const Value* numbers = pattern.numbers.begin();
  int64_t start = 0;
  for (const Value& value : pattern.first) {
    if (start < tensor.count) tensor.Set(start++, value);
  }
  switch (pattern.kind) {
    case kUnset:
      break;
    case kRamp:
      FillRamp(tensor, start, numbers[0], numbers[1]);
      break;
    case kRandom:
    case kNormal:
    case kMixed:
      FillRandomly(tensor, start, Sampler(pattern, tensor.dtype, pattern.seed * 64 + position));
      break;
    case kAlternating: {
      Value negated(-numbers[0].re, -numbers[0].im);
      negated.bits = -numbers[0].bits;
      negated.whole = numbers[0].whole;
      FillCycle(tensor, start, {numbers[0], negated});
      break;
    }
    case kSpecial:
      FillCycle(tensor, start, SpecialValues(tensor.dtype));
      break;
    default:
      FillCycle(tensor, start, pattern.numbers);
  }
  return tensor;
}
