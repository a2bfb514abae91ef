// Walks a vector call's repeats, and moves lanes between its operands and plain arrays.
#pragma once

#include <array>
#include <bitset>
#include <cstring>
#include <initializer_list>
#include <optional>

#include "opcov/ascendc/vectors.h"

namespace opcov::aicore {

constexpr size_t kRepeatBytes = 256;

inline size_t LanesPerRepeat(Type type) { return 8 * kRepeatBytes / BitsOf(type); }

// The bits of the mask register.
std::array<uint64_t, 2> VectorMask();

// Faster than a memcpy of a size that the compiler does not know.
inline void CopyElement(void* to, const void* from, size_t bytes) {
  if (bytes == 4) {
    std::memcpy(to, from, 4);
  } else if (bytes == 2) {
    std::memcpy(to, from, 2);
  } else {
    std::memcpy(to, from, bytes);
  }
}

// Some calls are several instructions with barriers between them, which order other calls too.
class CompoundCall {
 public:
  explicit CompoundCall(const char* name) : call_(Ordered(name), Pipe::kV) {}
  ~CompoundCall() { Order(Pipe::kV, Pipe::kV); }

 private:
  static const char* Ordered(const char* name) {
    Order(Pipe::kV, Pipe::kV);
    return name;
  }
  const Call call_;
};

// Room for the lanes of one step.
struct LaneArray {
  static constexpr size_t kLanes = 2048;
  alignas(64) char bytes[kLanes * sizeof(uint64_t)];
};

// for (Repeats step(lanes, {dst, src}); step.Next();) step.Store(dst, step.Load(src, room));
//
// A step is one repeat, or many if they lie in one piece and do not feed each other.
class Repeats {
 public:
  // The widest operand sets the lanes of a repeat. Only the first may be written.
  Repeats(const Lanes& lanes, std::initializer_list<Operand> operands, bool mayJoin = true);
  ~Repeats();

  bool Next();
  // The lanes up to the step's last active one.
  size_t Count() const { return count_; }
  bool IsActive(size_t lane) const { return !sparse_ || mask_[lane]; }
  size_t First() const { return first_; }
  size_t Repeat() const { return first_ / perRepeat_; }
  size_t LanesPerRepeat() const { return perRepeat_; }

  // Count() elements, with zeros in inactive lanes. Null for an absent operand.
  const void* Load(const Operand& operand, LaneArray& room) const;
  void Store(const Operand& operand, const void* values) const;

 private:
  // Calls visit(address, offset among the lanes, bytes) for each run of active lanes.
  template <typename Visitor>
  void ForEachRun(const Operand& operand, Visitor visit) const;
  bool IsDense(const Operand& operand) const;

  const bool isCount_, resetsMask_;
  size_t perRepeat_ = 0;
  size_t active_ = 0;  // Of a repeat: up to its last active lane.
  size_t total_ = 0;   // With every repeat counted whole, but for the last in counter mode.
  size_t stride_ = 0;  // The lanes of a step.
  size_t first_ = 0, next_ = 0, count_ = 0;
  bool sparse_ = false;
  std::bitset<256> mask_;
  // An operand that stands for its first element is read once.
  mutable std::optional<uint64_t> element_;
};

}  // namespace opcov::aicore
