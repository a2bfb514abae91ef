// ---- Comparing the output with the reference ----

enum Rule {
  kBound,         // The reference's error bound, then one rounding of the output.
  kPlain,         // atol + rtol * |expected|
  kRounded,       // The same, then one rounding of the output.
  kAscendoptest,  // `atol` is relative from magnitude 1 up, and absolute for complex parts.
};

struct Tolerance {
  Rule rule = kBound;
  double atol = 0;
  double rtol = 0;
  double fraction = 0;  // The share of elements that may miss.
};

// What a correct kernel may return for one element, before it rounds to the output's type.
struct Expected {
  Value value;
  double slack = 0;           // A bound on its error, in each part.
  bool may_overflow = false;  // Some valid order of operations leaves the finite range.
};

// A reference calls `Expect` once for each element of the output, in any order. Each is held to
// both the error bound and the fixed limits, and `by_bound` says which of the two decides.
class Checker {
 public:
  Checker(const std::string& output, const Tensor& actual, const Tolerance& fixed, bool by_bound)
      : name(output),
        dtype(actual.dtype),
        shape(actual.shape),
        count(actual.count),
        actual_(actual),
        fixed_(fixed),
        by_bound_(by_bound) {}

  HOT void Expect(int64_t index, const Expected& expected) {
    const Value actual = actual_.At(index);
    const Value wanted =
        IsWhole(dtype) ? Cast(expected.value, dtype) : Value(expected.value.re, expected.value.im);
    ++checked_;
    if (index < kShownFirst) shown_[index] = wanted;
    if (index == count - 1) shown_[kShownFirst] = wanted;
    double error = Distance(actual.re, wanted.re);
    if (IsComplex(dtype)) error = Max(error, Distance(actual.im, wanted.im));
    if (IsWhole(dtype)) {
      error = actual.re < wanted.re ? wanted.bits - actual.bits : actual.bits - wanted.bits;
    }
    if (error != 0) Weigh(index, actual, wanted, expected, error);
  }

  bool Complete() const { return checked_ == count; }
  bool Passed() const { return Complete() && (by_bound_ ? WithinBound() : WithinFixed()); }
  bool WithinBound() const { return bound_misses_ == 0; }

  void Print() const {
    std::string expected, actual;
    for (int64_t place = 0; place < count && place <= kShownFirst; ++place) {
      const bool last = place == kShownFirst;
      const char* gap = place == 0 ? "" : last && count > kShownFirst + 1 ? ", ..., " : ", ";
      expected += gap + Show(shown_[place], dtype);
      actual += gap + Show(actual_.At(last ? count - 1 : place), dtype);
    }
    std::printf("  Expected: [%s]\n  Actual:   [%s]\n", expected.c_str(), actual.c_str());
    std::printf("  Max error: %g (at position %lld)\n", max_error_,
                static_cast<long long>(max_error_at_));
    std::printf("  Tolerance: error bound %s", WithinBound() ? "met" : "missed");
    if (max_error_ > 0) std::printf(" (it allows %g there)", bound_there_);
    if (fixed_.rule != kBound) {
      std::printf("; atol %g, rtol %g %s", fixed_.atol, fixed_.rtol,
                  WithinFixed() ? "met" : "missed");
    }
    std::printf("\n");
  }

  std::string Summary() const {
    if (!Complete()) return "the reference did not give each element once";
    if (count == 0) return "empty output";
    char error[64];
    std::snprintf(error, sizeof error, "max error %g", max_error_);
    const int64_t misses = by_bound_ ? bound_misses_ : fixed_misses_;
    if (misses == 0) return error;
    return std::to_string(misses) + " of " + std::to_string(count) +
           " elements miss, first at position " + std::to_string(first_miss_) + " (expected " +
           Show(missed_, dtype) + ", actual " + Show(actual_.At(first_miss_), dtype) + "), " +
           error;
  }

  const std::string name;
  const DType dtype;
  const Shape shape;
  const int64_t count;

 private:
  static constexpr int64_t kShownFirst = 4;

  bool WithinFixed() const { return fixed_misses_ <= count * fixed_.fraction; }

  void Weigh(int64_t index, const Value& actual, const Value& wanted, const Expected& expected,
             double error) {
    const auto meets = [&](Rule rule) {
      if (IsWhole(dtype)) return rule != kBound && error <= Allowed(wanted.re, actual.re);
      return IsNear(actual.re, wanted.re, expected, rule) &&
             (!IsComplex(dtype) || IsNear(actual.im, wanted.im, expected, rule));
    };
    const bool in_bound = meets(kBound), in_fixed = fixed_.rule == kBound || meets(fixed_.rule);
    bound_misses_ += !in_bound;
    fixed_misses_ += !in_fixed;
    const bool near = by_bound_ ? in_bound : in_fixed;
    if (near && error == kInf) return;  // An overflow that was due.
    if (error > max_error_) {
      max_error_ = error;
      max_error_at_ = index;
      const double size = Max(Abs(wanted.re), Abs(wanted.im));
      bound_there_ = IsWhole(dtype) ? 0 : expected.slack + size * kFormatOf[dtype].unit_roundoff;
    }
    if (!near && (first_miss_ < 0 || index < first_miss_)) {
      first_miss_ = index;
      missed_ = wanted;
    }
  }

  HOT static double Distance(double a, double b) {
    if (a == b || (a != a && b != b)) return 0;
    return IsFinite(a) && IsFinite(b) ? Abs(a - b) : kInf;
  }

  HOT double Allowed(double wanted, double actual) const {
    if (fixed_.rule != kAscendoptest) return fixed_.atol + fixed_.rtol * Abs(wanted);
    if (IsComplex(dtype) || Abs(wanted) < 1) return fixed_.atol;
    return fixed_.atol * (Max(Abs(wanted), Abs(actual)) + 1e-9);
  }

  HOT bool IsNear(double actual, double wanted, const Expected& expected, Rule rule) const {
    if (Distance(actual, wanted) == 0) return true;
    if (rule == kBound && expected.may_overflow && !IsFinite(actual)) return true;
    if (rule == kAscendoptest) {
      // That tool compares with a result of the output's type, and has no infinities.
      const double largest = kFormatOf[dtype].largest;
      actual = Clamp(actual, -largest, largest);
      wanted = Clamp(Round(wanted, dtype), -largest, largest);
    }
    if (!IsFinite(wanted) || actual != actual) return false;
    const double slack = rule == kBound ? expected.slack : Allowed(wanted, actual);
    if (Abs(actual - wanted) <= slack) return true;
    if (rule == kAscendoptest) return false;
    if (rule == kPlain) return !IsFinite(actual) && actual == Round(wanted, dtype);
    // The small factor lets a tie round either way.
    const double reach =
        slack + Abs(wanted) * (kFormatOf[dtype].unit_roundoff * kSingle.unit_roundoff);
    return actual > wanted ? actual <= Round(wanted + reach, dtype)
                           : actual >= Round(wanted - reach, dtype);
  }

  const Tensor& actual_;
  const Tolerance fixed_;
  const bool by_bound_;
  Value shown_[kShownFirst + 1];
  Value missed_;
  int64_t checked_ = 0, bound_misses_ = 0, fixed_misses_ = 0, first_miss_ = -1, max_error_at_ = 0;
  double max_error_ = 0, bound_there_ = 0;
};
