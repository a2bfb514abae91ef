// The 950's registers and what can be done to them, without their types.
#pragma once

#include "opcov/elements.h"
#include "opcov/machine.h"

namespace opcov::aicore::reg {

constexpr size_t kRegisterBytes = 256;

// Kernels cast between register types by reference, so each register says itself if it is written.
struct Register {
  alignas(8) char bytes[kRegisterBytes];
  bool written = false;
};

// A bit for each byte of a register. A lane goes by the bit of its first byte.
struct Predicate {
  uint64_t words[kRegisterBytes / 64];
  bool written = false;
};

// What an unaligned access has left over for the next.
struct Remainder {
  int64_t loaded = -1;  // The number of the block that a load has fetched ahead.
  // The bytes of a block that a store has held back, and where they came from.
  char held[kBlockBytes];
  uint8_t begin = 0, end = 0;
  const void* source = nullptr;
};

// Of two registers, the first holds each element's low half and the second its high half.
struct Form {
  Type type;
  uint8_t registers;
};

struct Instruction {
  const char* name;
  Form form;
  const Predicate* mask;  // Null for all lanes.
  bool merges;            // Whether the other lanes keep their values, or become 0.
};

// Registers, or else a scalar, or else absent.
struct Source {
  const Register* registers;
  const void* scalar;
};

// masks.cpp
// Of the first `count` lanes, each `every`th.
Predicate FirstLanes(size_t bitsPerLane, uint32_t count, size_t every);
void CombineMasks(const Instruction& in, Op op, Predicate& out, const Predicate& a,
                  const Predicate& b);
void SelectMasks(const Instruction& in, Predicate& out, const Predicate& a, const Predicate& b);
void ResizeMask(const char* name, bool packs, bool high, Predicate& out, const Predicate& from);
void InterleaveMasks(const char* name, bool undoes, size_t bitsPerLane, Predicate& out0,
                     Predicate& out1, const Predicate& a, const Predicate& b);
Predicate MaskFromRegister(const Instruction& in, const Register* from, size_t part);
// From the mask of the classic calls.
Predicate MaskFromVectorMask(size_t bitsPerLane);

// arithmetic.cpp
void MapLanes(const Instruction& in, Op op, Register* out, Source a, Source b = {}, Source c = {});
// The same, with subnormal operands and results taken as 0.
void MapNormalLanes(const Instruction& in, Op op, Register* out, Source a, Source b);
void RelateLanes(const Instruction& in, Relation relation, Predicate& out, Source a, Source b);
void ChooseLanes(const Instruction& in, Register* out, const Register* a, const Register* b);
// With no `carryIn`, a sum starts with no carry and a difference with no borrow.
void AddWithCarry(const Instruction& in, bool subtracts, Predicate& carryOut, Register* out,
                  const Register* a, const Register* b, const Predicate* carryIn);
void MultiplyWide(const Instruction& in, Register* low, Register* high, const Register* a,
                  const Register* b);
// `in` has the form of the source.
void TakeModulus(const Instruction& in, Register* out, const Register* from);
// The narrower elements lie at `position` within the wider ones.
void CastRegister(const Instruction& in, Form to, Rounding rounding, bool saturates, int position,
                  Register* out, const Register* from);
// Gives a result for each `bytes` of the source. An extreme of them all is followed by its index.
void FoldLanes(const Instruction& in, Op op, size_t bytes, Form to, Register* out,
               const Register* from);
void CountValues(const Instruction& in, int firstValue, bool accumulates, Register* counts,
                 const Register* from);

// rearranging.cpp
void RepeatLane(const Instruction& in, bool last, Register* out, const Register* from);
void CountLanes(const Instruction& in, bool down, Register* out, const void* first);
void InterleaveRegisters(const Instruction& in, bool undoes, Register* out0, Register* out1,
                         const Register* a, const Register* b);
void PackLanes(const Instruction& in, bool high, Register* out, const Register* from);
void UnpackLanes(const Instruction& in, bool high, Form to, Register* out, const Register* from);
void PickLanes(const Instruction& in, Register* out, const Register* from, const Register* indices);
// With `announces`, the next `StoreSqueezed` stores as many bytes as it kept.
void SqueezeLanes(const Instruction& in, bool announces, Register* out, const Register* from);
void CountActiveLanes(const Instruction& in, Register* out);

// moves.cpp
// A `__VEC_SCOPE__` moves only copies of the kernel's pointers, and upstream's Sort depends on
// that. Here those that loads and stores have moved are put back when it ends.
class Scope : VectorFunction {
 public:
  Scope();
  ~Scope();

 private:
  size_t outer_;
};
void MovePointer(void* pointer, const void* to);

// How a load spreads elements of `bytes` over the register.
struct Spread {
  enum Kind : uint8_t { kRepeat, kPadWithZeros, kEveryOther } kind;
  uint16_t bytes, times;
};
// Of each lane a store keeps the first bytes. With no lane size, it keeps the first lane's only.
struct Packing {
  uint8_t laneBytes, keptBytes;
};

// The lanes that `kEveryOther` passes over go to `odd`, if there is one.
void LoadRegister(const char* name, Spread spread, Register* out, Register* odd, const void* at);
void StoreRegister(const Instruction& in, Packing packing, void* at, const Register* from);
void StoreInterleaved(const char* name, size_t bytes, void* at, const Register* a,
                      const Register* b);
void LoadBlocks(const Instruction& in, Register* out, const void* at, uint32_t stride);
void StoreBlocks(const Instruction& in, void* at, const Register* from, uint32_t stride);
// Memory has `bytes` for the mask's 32, so bits are repeated or passed over.
void LoadMask(const char* name, size_t bytes, Predicate& out, const void* at);
void StoreMask(const char* name, size_t bytes, void* at, const Predicate& from);

// `in` has the form of the lanes, whose first `bytes` move.
struct Indexed {
  const void* base;
  size_t bytes;
  Form form;
  const Register* indices;
};
void GatherElements(const Instruction& in, Register* out, const Indexed& from);
void ScatterElements(const Instruction& in, const Indexed& to, const Register* from);
void GatherWholeBlocks(const Instruction& in, Register* out, const void* base,
                       const Register* offsets);

void FetchAhead(const char* name, Remainder& remainder, const void* at);
// `next` is where the following load is to start.
void LoadUnaligned(const Instruction& in, Register* out, Remainder& remainder, const void* at,
                   const void* next);
void StoreUnaligned(const Instruction& in, void* at, const Register* from, Remainder& remainder,
                    uint64_t count);
void StoreMaskUnaligned(const char* name, size_t bytes, void* at, const Predicate& from,
                        Remainder& remainder);
void StoreRemainder(const char* name, void* end, Remainder& remainder);
// It stores after the bytes that it has stored since `ClearSqueezed`.
void StoreSqueezed(const Instruction& in, void* base, const Register* from, Remainder& remainder,
                   bool advances);
int64_t BytesSqueezed();
void ClearSqueezed();

}  // namespace opcov::aicore::reg
