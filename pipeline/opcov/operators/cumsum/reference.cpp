// A running sum, and how far from it a correct kernel can be in any order of summation.
class RunningSum {
 public:
  // Kernels accumulate 16-bit types in float32.
  explicit RunningSum(DType type)
      : format_(kFormatOf[type].largest > FLT_MAX ? kDouble : kSingle) {}

  HOT void Add(double x) {
    if (!IsFinite(x)) unbounded_ += x;
    if (!IsFinite(x) || x == 0) return;
    if (terms_++ > 0) growth_ += (1 + growth_) * format_.unit_roundoff;
    (x > 0 ? positive_ : negative_) += Abs(x);
    const double bit = LowestBit(x);
    if (bit < quantum_) quantum_ = bit;
    const double sum = sum_ + x;  // Neumaier's compensation keeps what this addition drops.
    if (IsFinite(sum)) dropped_ += Abs(sum_) >= Abs(x) ? (sum_ - sum) + x : (x - sum) + sum_;
    sum_ = sum;
  }

  HOT Expected Result() const {
    // No partial sum is larger than this, and each is a multiple of `quantum_`.
    const double reach = Max(positive_, negative_);
    const bool exact = reach * format_.unit_roundoff <= quantum_;
    double slack = exact ? 0 : (growth_ + 2 * kDouble.unit_roundoff) * reach;
    // The hardware may flush subnormal inputs and results to zero.
    if (quantum_ < format_.smallest_normal) slack += 2 * terms_ * format_.smallest_normal;
    // Past float64's range this sum is lost, and terms of both signs leave the result open.
    if (unbounded_ == 0 && !IsFinite(sum_) && positive_ > 0 && negative_ > 0)
      return {0.0, kInf, true};
    const double value = unbounded_ == 0 ? sum_ + dropped_ : unbounded_;
    return {value, slack, reach + slack > format_.largest};
  }

 private:
  HOT static double LowestBit(double x) {
    const uint64_t bits = Read<uint64_t>(&x);
    const uint64_t cleared = bits & (bits - 1);
    return bits << 12 == 0 ? Abs(x) : Abs(x - Read<double>(&cleared));
  }

  const Format format_;
  double sum_ = 0, dropped_ = 0, unbounded_ = 0;
  double positive_ = 0, negative_ = 0;
  int64_t terms_ = 0;
  double growth_ = 0;  // (1 + u)^additions - 1
  double quantum_ = kInf;
};

struct Row {
  int64_t first, step, length;
  bool exclusive;
};

void ExpectWholeRow(const Tensor& self, const Row& row, Checker& check) {
  uint64_t sum = 0;
  for (int64_t n = 0, index = row.first; n < row.length; ++n, index += row.step) {
    const uint64_t before = sum;
    sum += Cast(self.At(index), check.dtype).bits;
    check.Expect(index, {row.exclusive ? before : sum});
  }
}

void ExpectFloatRow(const Tensor& self, const Row& row, Checker& check) {
  RunningSum real(check.dtype), imaginary(check.dtype);
  Value previous;
  for (int64_t n = 0, index = row.first; n < row.length; ++n, index += row.step) {
    Value x = self.At(index);
    if (self.dtype != check.dtype) x = Cast(x, check.dtype);
    const Value term = row.exclusive ? previous : x;
    previous = x;
    real.Add(term.re);
    Expected expected = real.Result();
    if (IsComplex(check.dtype)) {
      imaginary.Add(term.im);
      const Expected part = imaginary.Result();
      expected.value.im = part.value.re;
      expected.slack = Max(expected.slack, part.slack);
      expected.may_overflow |= part.may_overflow;
    }
    check.Expect(index, expected);
  }
}

// The input is cast to the output's type, and then summed along `dim`.
void Reference(const Call& call, Checker& check) {
  const Tensor& self = call["self"];
  const Shape shape = self.shape.empty() ? Shape{1} : self.shape;
  const int64_t axis = (call.Integer("dim") + shape.size()) % shape.size();
  const int64_t length = shape[axis], stride = ContiguousStrides(shape)[axis];
  const bool exclusive = call.Flag("exclusive"), reverse = call.Flag("reverse");
  const auto expect_row = IsWhole(check.dtype) ? ExpectWholeRow : ExpectFloatRow;
  for (int64_t block = 0; block < self.count; block += length * stride) {
    for (int64_t start = block; start < block + stride; ++start) {
      const int64_t end = start + (length - 1) * stride;
      expect_row(self, {reverse ? end : start, reverse ? -stride : stride, length, exclusive},
                 check);
    }
  }
}
