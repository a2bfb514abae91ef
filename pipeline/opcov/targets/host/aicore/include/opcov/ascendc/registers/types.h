// The 950's registers, the options that their calls share, and the functions that hold those calls.
#pragma once

#include "opcov/ascendc/numbers.h"
#include "opcov/ascendc/tensors.h"
#include "opcov/registers.h"

#define __simd_vf__
#define __simd_callee__
#define __no_simd_vf_fusion__
#define __VEC_SCOPE__                                \
  if (opcov::aicore::reg::Scope opcovScope; false) { \
  } else

template <auto function, typename... Arguments>
void asc_vf_call(Arguments&&... arguments) {
  __VEC_SCOPE__ { function(arguments...); }
}

namespace AscendC {

constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 2 * VECTOR_REG_WIDTH, ONE_BLOCK_SIZE = ONE_BLK_SIZE;

template <auto function, typename... Arguments>
void VF_CALL(Arguments&&... arguments) {
  asc_vf_call<function>(arguments...);
}

namespace Reg {

struct DefaultType {};
struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1}, RegTraitNumTwo{2};

template <typename T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  using RegType = opcov::aicore::reg::Register;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;
  static constexpr opcov::aicore::reg::Form kForm{opcov::aicore::kTypeOf<T>, REG_NUM};

  RegTensor() {}
  operator RegType&() { return reg[0]; }

  RegType reg[REG_NUM];
};

using MaskReg = opcov::aicore::reg::Predicate;
using UnalignReg = opcov::aicore::reg::Remainder;
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;
struct AddrReg {
  int64_t bytes;
};

enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class HighLowPart { LOWEST, HIGHEST };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC

namespace opcov::aicore::reg {

// The element types that calls take.
constexpr uint32_t kInt8 = SetOf(Type::kInt8), kInt16 = SetOf(Type::kInt16),
                   kInt32 = SetOf(Type::kInt32), kInt64 = SetOf(Type::kInt64);
constexpr uint32_t kBytes = kInt8 | SetOf(Type::kUint8), kShorts = kInt16 | SetOf(Type::kUint16),
                   kWords = kInt32 | SetOf(Type::kUint32), kLongs = kInt64 | SetOf(Type::kUint64);
constexpr uint32_t kFloats = SetOf(Type::kHalf, Type::kFloat), kBFloat = SetOf(Type::kBFloat16),
                   kComplex = SetOf(Type::kComplex32, Type::kComplex64);
constexpr uint32_t kIntegers = kBytes | kShorts | kWords | kLongs,
                   kLogical = kIntegers | SetOf(Type::kBool),
                   kSigned = kInt8 | kInt16 | kInt32 | kInt64 | kFloats,
                   kWide = kShorts | kWords | kLongs | kFloats,
                   kReal = kIntegers | kFloats | kBFloat, kAny = ~0u;

// The form of `Tensor`, for a call that takes `types` and was given `Named` as its element type.
template <typename Named, typename Tensor, uint32_t types = kAny>
struct Checked {
  using T = typename Tensor::ActualT;
  static_assert(std::is_same_v<Named, AscendC::Reg::DefaultType> || std::is_same_v<Named, T>,
                "the type argument is not that of the register");
  static_assert((types & SetOf(kTypeOf<T>)) != 0, "the call does not take this element type");
  static constexpr Form kForm = Tensor::kForm;
};

template <typename Named, typename Tensor, uint32_t types = kAny>
inline constexpr Form kFormOf = Checked<Named, Tensor, types>::kForm;

template <AscendC::Reg::MaskMergeMode mode, bool mayMerge = false>
struct Merging {
  static constexpr bool kMerges = mode == AscendC::Reg::MaskMergeMode::MERGING;
  static_assert(mayMerge || !kMerges, "the call has no MERGING mode");
};

template <AscendC::Reg::MaskMergeMode mode, bool mayMerge = false>
inline constexpr bool kMerges = Merging<mode, mayMerge>::kMerges;

}  // namespace opcov::aicore::reg

// Pieces of the calls' heads.
#define OPCOV_TYPE typename T = DefaultType
#define OPCOV_TYPES typename T = DefaultType, typename U = DefaultType
#define OPCOV_MODE MaskMergeMode mode = MaskMergeMode::ZEROING
#define OPCOV_IN_REG             \
  using namespace opcov::aicore; \
  using namespace opcov::aicore::reg
