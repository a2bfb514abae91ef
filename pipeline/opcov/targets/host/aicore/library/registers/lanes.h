// An instruction's registers as plain arrays of elements, and its mask as a choice of them.
#pragma once

#include <algorithm>
#include <cstring>

#include "library/dispatch.h"
#include "opcov/registers.h"

namespace opcov::aicore::reg {

// Room for the elements of two registers.
struct Elements {
  alignas(64) char bytes[2 * kRegisterBytes];
};

inline bool BitOf(const void* bits, size_t index) {
  return static_cast<const uint8_t*>(bits)[index / 8] >> index % 8 & 1;
}

// Sets `count` bits that lie `step` apart to test(0), test(1)..., and clears the others.
template <typename Test>
Predicate MaskOf(size_t count, size_t step, Test test) {
  Predicate mask{{}, true};
  for (size_t i = 0, bit = 0; i < count; ++i, bit += step)
    mask.words[bit / 64] |= uint64_t{test(i)} << bit % 64;
  return mask;
}

// Calls visit(T{}) with the unsigned type of this size.
template <typename Visitor>
void ForWidth(size_t bytes, Visitor visit) {
  if (bytes == 1) return visit(uint8_t{});
  if (bytes == 2) return visit(uint16_t{});
  if (bytes == 4) return visit(uint32_t{});
  visit(uint64_t{});
}

// out[i * outStep] = in[i * inStep], for elements of `bytes`.
void CopyEach(size_t bytes, size_t count, void* out, size_t outStep, const void* in, size_t inStep);

// The values of registers and masks. Those that nobody wrote are doubted.
const char* ValueOf(const char* name, const Register& from, char* room);
Predicate ValueOf(const char* name, const Predicate& from);

// A load, which may run past the end of the unified buffer that a kernel can use.
void Fetch(void* out, const void* at, size_t bytes);
// The bytes that the last Squeeze announced.
size_t& Announced();

class Lanes {
 public:
  explicit Lanes(const Instruction& in) : Lanes(in, BytesOf(in.form.type, 1)) {}
  Lanes(const Instruction& in, size_t elementBytes);

  const size_t size, count;

  bool AllActive() const { return all_; }
  bool IsActive(size_t lane) const { return BitOf(mask_.words, lane * step_); }
  // Calls visit(first, count) for each run of active lanes.
  template <typename Visitor>
  void ForEachRun(Visitor visit) const {
    if (all_) return visit(size_t{0}, count);
    for (size_t first = 0, end = 0; first < count; first = ++end) {
      while (end < count && IsActive(end)) ++end;
      if (end > first) visit(first, end - first);
    }
  }
  // The active lanes that pass the test.
  template <typename Test>
  Predicate Where(Test test) const {
    return MaskOf(count, step_, [&](size_t lane) { return IsActive(lane) & test(lane); });
  }

  // Null for an absent source.
  const char* Load(Source source, Elements& room) const;
  const char* Load(const Register* from, Elements& room) const {
    return Load({from, nullptr}, room);
  }
  // Takes the inactive lanes from `others`, or makes them 0 if that is null.
  void Blend(Elements& values, const char* others) const;
  // Under the mask, and in the instruction's mode.
  void Store(Register* out, Elements& values) const;
  void StoreAll(Register* out, const void* values) const;

 private:
  const Instruction in_;
  const size_t step_;
  Predicate mask_;
  bool all_;
};

}  // namespace opcov::aicore::reg
