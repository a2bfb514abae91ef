// ---- Comparing the output with the reference ----

// What a correct kernel may return for one element, before it rounds to the output's type.
struct Expected {
  Value value;
  double slack = 0;           // A bound on its error, in each part.
  bool may_overflow = false;  // Some valid order of operations leaves the finite range.
};

// A reference calls `Expect` once for each element of the output, in any order.
class Checker {
 public:
  Checker(const Tensor& actual, const Tolerance& tolerance)
      : dtype(actual.dtype),
        shape(actual.shape),
        count(actual.count),
        actual_(actual),
        tolerance_(tolerance) {}

  HOT void Expect(int64_t index, const Expected& expected) {
    const Value actual = actual_.At(index);
    const Value wanted =
        IsWhole(dtype) ? Cast(expected.value, dtype) : Value(expected.value.re, expected.value.im);
    ++checked_;
    if (index < kShownFirst) shown_[index] = wanted;
    if (index == count - 1) shown_[kShownFirst] = wanted;
    double error;
    bool near;
    if (IsWhole(dtype)) {
      error = actual.re < wanted.re ? wanted.bits - actual.bits : actual.bits - wanted.bits;
      near = error == 0 || (tolerance_.rule != kBound && error <= Allowed(wanted.re, actual.re));
    } else {
      error = Distance(actual.re, wanted.re);
      near = IsNear(actual.re, wanted.re, expected);
      if (IsComplex(dtype)) {
        error = Max(error, Distance(actual.im, wanted.im));
        near = near && IsNear(actual.im, wanted.im, expected);
      }
      if (near && error == kInf) error = 0;  // An overflow that was due.
    }
    if (error > max_error_) max_error_ = error, max_error_at_ = index;
    if (!near && (misses_++ == 0 || index < first_miss_)) first_miss_ = index, missed_ = wanted;
  }

  bool Complete() const { return checked_ == count; }
  bool Passed() const { return Complete() && misses_ <= count * tolerance_.fraction; }

  void Print() const {
    std::string expected, actual;
    for (int64_t place = 0; place < count && place <= kShownFirst; ++place) {
      const bool last = place == kShownFirst;
      const char* gap = place == 0 ? "" : last && count > kShownFirst + 1 ? ", ..., " : ", ";
      expected += gap + Show(shown_[place], dtype);
      actual += gap + Show(actual_.At(last ? count - 1 : place), dtype);
    }
    std::printf("  Expected: [%s]\n  Actual:   [%s]\n", expected.c_str(), actual.c_str());
    std::printf("  Max error: %g (at position %" PRId64 ")\n", max_error_, max_error_at_);
  }

  std::string Summary() const {
    if (!Complete()) return "the reference did not give each element once";
    if (count == 0) return "empty output";
    char error[64];
    std::snprintf(error, sizeof error, "max error %g", max_error_);
    if (misses_ == 0) return error;
    return std::to_string(misses_) + " of " + std::to_string(count) +
           " elements miss, first at position " + std::to_string(first_miss_) + " (expected " +
           Show(missed_, dtype) + ", actual " + Show(actual_.At(first_miss_), dtype) + "), " +
           error;
  }

  const DType dtype;
  const Shape shape;
  const int64_t count;

 private:
  static constexpr int64_t kShownFirst = 4;

  HOT static double Distance(double a, double b) {
    if (a == b || (a != a && b != b)) return 0;
    return IsFinite(a) && IsFinite(b) ? Abs(a - b) : kInf;
  }

  HOT double Allowed(double wanted, double actual) const {
    if (tolerance_.rule != kAscendoptest) return tolerance_.atol + tolerance_.rtol * Abs(wanted);
    if (IsComplex(dtype) || Abs(wanted) < 1) return tolerance_.atol;
    return tolerance_.atol * (Max(Abs(wanted), Abs(actual)) + 1e-9);
  }

  HOT bool IsNear(double actual, double wanted, const Expected& expected) const {
    if (Distance(actual, wanted) == 0) return true;
    const Rule rule = tolerance_.rule;
    if (rule == kBound && expected.may_overflow && !IsFinite(actual)) return true;
    if (rule == kAscendoptest) {
      // That tool compares with a result of the output's type, and has no infinities.
      const double largest = kFormatOf[dtype].largest;
      actual = std::clamp(actual, -largest, largest);
      wanted = std::clamp(Round(wanted, dtype), -largest, largest);
    }
    if (!IsFinite(wanted) || actual != actual) return false;
    const double slack = rule == kBound ? expected.slack : Allowed(wanted, actual);
    if (Abs(actual - wanted) <= slack) return true;
    if (rule == kAscendoptest) return false;
    if (rule == kPlain) return !IsFinite(actual) && actual == Round(wanted, dtype);
    // The small factor lets a tie round either way.
    const double reach = slack + Abs(wanted) * (kFormatOf[dtype].unit_roundoff * 0x1p-24);
    return actual > wanted ? actual <= Round(wanted + reach, dtype)
                           : actual >= Round(wanted - reach, dtype);
  }

  const Tensor& actual_;
  const Tolerance tolerance_;
  Value shown_[kShownFirst + 1];
  Value missed_;
  int64_t checked_ = 0, misses_ = 0, first_miss_ = 0, max_error_at_ = 0;
  double max_error_ = 0;
};
