// Orders in which a kernel can add up a row. Each turns the values into their running sums.
#pragma once

#include "acl/src/half.h"
#include "kernels/src/elements.h"

namespace opcov::host::summation {

constexpr int64_t kBlock = 256;

// Adders: each rounds a sum to one accumulator type.
inline double AddFp64(double a, double b) { return a + b; }
inline double AddFp32(double a, double b) { return static_cast<float>(a + b); }
inline double AddFp16(double a, double b) { return Half::From(a + b).Value(); }
inline double AddBf16(double a, double b) { return BrainHalf::From(a + b).Value(); }
inline int64_t AddWrapping(int64_t a, int64_t b) {
  return static_cast<uint64_t>(a) + static_cast<uint64_t>(b);
}

template <auto add, typename T>
void Sequential(T* values, int64_t count) {
  for (int64_t i = 1; i < count; ++i) values[i] = add(values[i - 1], values[i]);
}

template <auto add>
void AddCarry(double carry, double* values, int64_t count) {
  for (int64_t i = 0; i < count; ++i) values[i] = add(carry, values[i]);
}

// Scans both halves, then adds the left half's last sum to the right half.
template <auto add>
void Sklansky(double* values, int64_t count) {
  if (count <= 3) return Sequential<add>(values, count);
  const int64_t half = int64_t{1} << (63 - __builtin_clzll(count - 1));
  Sklansky<add>(values, half);
  Sklansky<add>(values + half, count - half);
  AddCarry<add>(values[half - 1], values + half, count - half);
}

// Scans each block alone, then adds the previous block's last sum to it.
template <auto add, void (*scan)(double*, int64_t) = Sequential<add, double>>
void Blocked(double* values, int64_t count) {
  for (int64_t start = 0; start < count; start += kBlock) {
    const int64_t length = std::min(kBlock, count - start);
    scan(values + start, length);
    if (start > 0) AddCarry<add>(values[start - 1], values + start, length);
  }
}

// A sum of a few fp32 values, held as a double and that double's error.
class ExactSum {
 public:
  void Add(double value) {
    const double sum = high_ + value;
    const double taken = sum - high_;
    low_ += (high_ - (sum - taken)) + (value - taken);
    high_ = sum;
  }

  double RoundToFp32() const {
    if (low_ == 0 || !std::isfinite(high_)) return static_cast<float>(high_);
    ExactSum total;
    total.Add(high_);
    total.Add(low_);
    // Rounding to odd first keeps the second rounding from seeing a false tie.
    uint64_t bits = BitCast<uint64_t>(total.high_);
    if (total.low_ != 0 && bits % 2 == 0) bits += (total.low_ > 0) == (total.high_ > 0) ? 1 : -1;
    return static_cast<float>(BitCast<double>(bits));
  }

 private:
  double high_ = 0;
  double low_ = 0;
};

// The Cube unit adds four values at a time to an fp32 accumulator, with one rounding, and reads
// fp32 subnormals as zero.
inline void GroupsOfFour(double* values, int64_t count) {
  for (int64_t start = 0; start < count; start += 4) {
    ExactSum sum;
    if (start > 0) sum.Add(values[start - 1]);
    for (int64_t i = start; i < std::min(start + 4, count); ++i) {
      sum.Add(std::fabs(values[i]) < std::numeric_limits<float>::min() ? 0 : values[i]);
      values[i] = sum.RoundToFp32();
    }
  }
}

}  // namespace opcov::host::summation
