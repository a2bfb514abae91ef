// Aligned and indexed moves between registers and the unified buffer, under both of their names.
#pragma once

#include "opcov/ascendc/registers/types.h"

namespace AscendC::Reg {

enum class LoadDist {
  DIST_NORM,
  DIST_BRC_B8,
  DIST_BRC_B16,
  DIST_BRC_B32,
  DIST_US_B8,
  DIST_US_B16,
  DIST_DS_B8,
  DIST_DS_B16,
  DIST_UNPACK_B8,
  DIST_UNPACK_B16,
  DIST_UNPACK_B32,
  DIST_UNPACK4_B8,
  DIST_BLK,
  DIST_E2B_B16,
  DIST_E2B_B32,
  DIST_DINTLV_B8,
  DIST_DINTLV_B16,
  DIST_DINTLV_B32
};
enum class StoreDist {
  DIST_NORM,
  DIST_NORM_B8,
  DIST_NORM_B16,
  DIST_NORM_B32,
  DIST_FIRST_ELEMENT_B8,
  DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16,
  DIST_PACK_B32,
  DIST_PACK_B64,
  DIST_PACK4_B32,
  DIST_INTLV_B8,
  DIST_INTLV_B16,
  DIST_INTLV_B32
};
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = DIST_US };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };

template <MemType from, MemType to>
void LocalMemBar() {
  constexpr bool kAll = from == MemType::VEC_ALL && to == MemType::VEC_ALL;
  if constexpr (kAll || (from == MemType::VEC_STORE && to == MemType::VEC_LOAD))
    opcov::aicore::FinishRegisterStores();
}

template <typename T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0,
                      uint16_t index2 = 0, uint32_t stride2 = 0, uint16_t index3 = 0,
                      uint32_t stride3 = 0) {
  const int32_t offset = index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3;
  return {offset * int64_t{sizeof(T)}};
}

}  // namespace AscendC::Reg

namespace opcov::aicore::reg {

using AscendC::Reg::LoadDist, AscendC::Reg::StoreDist;

// By LoadDist, StoreDist and MaskDist.
inline constexpr Spread kSpreads[] = {
    {Spread::kRepeat, 256, 1},     {Spread::kRepeat, 1, 256},     {Spread::kRepeat, 2, 128},
    {Spread::kRepeat, 4, 64},      {Spread::kRepeat, 1, 2},       {Spread::kRepeat, 2, 2},
    {Spread::kEveryOther, 1},      {Spread::kEveryOther, 2},      {Spread::kPadWithZeros, 1, 2},
    {Spread::kPadWithZeros, 2, 2}, {Spread::kPadWithZeros, 4, 2}, {Spread::kPadWithZeros, 1, 4},
    {Spread::kRepeat, 32, 8},      {Spread::kRepeat, 2, 16},      {Spread::kRepeat, 4, 8},
    {Spread::kEveryOther, 1},      {Spread::kEveryOther, 2},      {Spread::kEveryOther, 4}};
inline constexpr Packing kPackings[] = {{},     {1, 1}, {2, 2}, {4, 4}, {0, 1}, {0, 2}, {0, 4},
                                        {2, 1}, {4, 2}, {8, 4}, {4, 1}, {1, 1}, {2, 2}, {4, 4}};
inline constexpr size_t kMaskBytes[] = {32, 16, 64};

template <typename T>
T* Moved(T* at, int64_t bytes) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(at) + bytes);
}

// Returns the address to use now, and updates the kernel's if `mode` says so.
template <AscendC::Reg::PostLiteral mode, typename T>
T* Step(T*& at, int64_t bytes) {
  T* const before = at;
  T* const after = Moved(at, bytes);
  if constexpr (mode == AscendC::Reg::PostLiteral::POST_MODE_NORMAL) return after;
  MovePointer(&at, after);
  return before;
}

template <LoadDist dist, typename T, typename R>
void LoadOne(const char* name, R& dst, T* at) {
  static_assert(dist < LoadDist::DIST_DINTLV_B8, "this mode fills two registers");
  if constexpr (kFormOf<std::remove_const_t<T>, R>.registers == 2) {
    LoadRegister(name, {Spread::kEveryOther, sizeof(T) / 2}, dst.reg, dst.reg + 1, at);
  } else {
    LoadRegister(name, kSpreads[int(dist)], dst.reg, nullptr, at);
  }
}

template <LoadDist dist, typename T, typename R>
void LoadTwo(const char* name, R& even, R& odd, T* at) {
  static_assert(dist >= LoadDist::DIST_DINTLV_B8 && kFormOf<T, R>.registers == 1,
                "only the DINTLV modes fill two registers");
  LoadRegister(name, kSpreads[int(dist)], even.reg, odd.reg, at);
}

template <StoreDist dist, typename T, typename R>
void StoreOne(const char* name, T* at, R& src, const Predicate& mask) {
  static_assert(dist < StoreDist::DIST_INTLV_B8, "this mode takes two registers");
  constexpr bool kWhole = dist == StoreDist::DIST_NORM || R::REG_NUM == 2 ||
                          (sizeof(T) == 8 && dist == StoreDist::DIST_NORM_B32);
  constexpr Packing kPacking = kWhole ? Packing{sizeof(T), sizeof(T)} : kPackings[int(dist)];
  StoreRegister({name, kFormOf<T, R>, &mask}, kPacking, at, src.reg);
}

template <StoreDist dist, typename T, typename R>
void StoreTwo(const char* name, T* at, R& even, R& odd) {
  static_assert(dist >= StoreDist::DIST_INTLV_B8 && kFormOf<T, R>.registers == 1,
                "only the INTLV modes take two registers");
  StoreInterleaved(name, kPackings[int(dist)].laneBytes, at, even.reg, odd.reg);
}

template <typename U, typename T, typename I>
Indexed IndexedBy(T* base, I& indices) {
  constexpr uint32_t kIndices = sizeof(T) <= 2   ? kShorts
                                : sizeof(T) == 4 ? kWords
                                                 : kWords | kLongs;
  return {base, sizeof(T), kFormOf<U, I, kIndices & ~kSigned>, indices.reg};
}

}  // namespace opcov::aicore::reg

#define OPCOV_REG_LOADS(name)                                                              \
  template <OPCOV_TYPE, LoadDist dist = LoadDist::DIST_NORM, typename R>                   \
  void name(R& dst, T* at) {                                                               \
    opcov::aicore::reg::LoadOne<dist>(#name, dst, at);                                     \
  }                                                                                        \
  template <OPCOV_TYPE, PostLiteral post, LoadDist dist = LoadDist::DIST_NORM, typename R> \
  void name(R& dst, T*& at, int32_t stride) {                                              \
    OPCOV_IN_REG;                                                                          \
    LoadOne<dist>(#name, dst, Step<post>(at, stride * sizeof(T)));                         \
  }                                                                                        \
  template <OPCOV_TYPE, LoadDist dist = LoadDist::DIST_NORM, typename R>                   \
  void name(R& dst, T* at, AddrReg offset) {                                               \
    OPCOV_IN_REG;                                                                          \
    LoadOne<dist>(#name, dst, Moved(at, offset.bytes));                                    \
  }                                                                                        \
  template <OPCOV_TYPE, LoadDist dist, typename R>                                         \
  void name(R& even, R& odd, T* at, AddrReg offset = {}) {                                 \
    OPCOV_IN_REG;                                                                          \
    LoadTwo<dist>(#name, even, odd, Moved(at, offset.bytes));                              \
  }                                                                                        \
  template <OPCOV_TYPE, PostLiteral post, LoadDist dist, typename R>                       \
  void name(R& even, R& odd, T*& at, int32_t stride) {                                     \
    OPCOV_IN_REG;                                                                          \
    LoadTwo<dist>(#name, even, odd, Step<post>(at, stride * sizeof(T)));                   \
  }                                                                                        \
  template <OPCOV_TYPE, DataCopyMode, typename R>                                          \
  void name(R& dst, T* at, uint32_t blockStride, MaskReg& mask) {                          \
    OPCOV_IN_REG;                                                                          \
    LoadBlocks({#name, kFormOf<T, R, ~kLongs>, &mask}, dst.reg, at, blockStride);          \
  }                                                                                        \
  template <OPCOV_TYPE, DataCopyMode blocks, PostLiteral post, typename R>                 \
  void name(R& dst, T*& at, uint32_t blockStride, uint32_t repeatStride, MaskReg& mask) {  \
    name<T, blocks>(dst, opcov::aicore::reg::Step<post>(at, repeatStride * ONE_BLK_SIZE),  \
                    blockStride, mask);                                                    \
  }                                                                                        \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                               \
  void name(MaskReg& dst, T* at) {                                                         \
    OPCOV_IN_REG;                                                                          \
    LoadMask(#name, kMaskBytes[int(dist)], dst, at);                                       \
  }                                                                                        \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                               \
  void name(MaskReg& dst, T* at, AddrReg offset) {                                         \
    name<T, dist>(dst, opcov::aicore::reg::Moved(at, offset.bytes));                       \
  }                                                                                        \
  template <typename T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>             \
  void name(MaskReg& dst, T*& at, int32_t bytes) {                                         \
    name<T, dist>(dst, opcov::aicore::reg::Step<post>(at, bytes));                         \
  }

// As the documents say, a store of two registers takes no notice of its mask.
#define OPCOV_REG_STORES(name)                                                               \
  template <OPCOV_TYPE, StoreDist dist = StoreDist::DIST_NORM, typename R>                   \
  void name(T* at, R& src, MaskReg& mask) {                                                  \
    opcov::aicore::reg::StoreOne<dist>(#name, at, src, mask);                                \
  }                                                                                          \
  template <OPCOV_TYPE, PostLiteral post, StoreDist dist = StoreDist::DIST_NORM, typename R> \
  void name(T*& at, R& src, int32_t stride, MaskReg& mask) {                                 \
    OPCOV_IN_REG;                                                                            \
    StoreOne<dist>(#name, Step<post>(at, stride * sizeof(T)), src, mask);                    \
  }                                                                                          \
  template <OPCOV_TYPE, StoreDist dist = StoreDist::DIST_NORM, typename R>                   \
  void name(T* at, R& src, AddrReg offset, MaskReg& mask) {                                  \
    OPCOV_IN_REG;                                                                            \
    StoreOne<dist>(#name, Moved(at, offset.bytes), src, mask);                               \
  }                                                                                          \
  template <OPCOV_TYPE, StoreDist dist, typename R>                                          \
  void name(T* at, R& even, R& odd, MaskReg&) {                                              \
    opcov::aicore::reg::StoreTwo<dist>(#name, at, even, odd);                                \
  }                                                                                          \
  template <OPCOV_TYPE, StoreDist dist, typename R>                                          \
  void name(T* at, R& even, R& odd, AddrReg offset, MaskReg&) {                              \
    OPCOV_IN_REG;                                                                            \
    StoreTwo<dist>(#name, Moved(at, offset.bytes), even, odd);                               \
  }                                                                                          \
  template <OPCOV_TYPE, DataCopyMode, typename R>                                            \
  void name(T* at, R& src, uint32_t blockStride, MaskReg& mask) {                            \
    OPCOV_IN_REG;                                                                            \
    StoreBlocks({#name, kFormOf<T, R, ~kLongs>, &mask}, at, src.reg, blockStride);           \
  }                                                                                          \
  template <OPCOV_TYPE, DataCopyMode blocks, PostLiteral post, typename R>                   \
  void name(T*& at, R& src, uint32_t blockStride, uint32_t repeatStride, MaskReg& mask) {    \
    name<T, blocks>(opcov::aicore::reg::Step<post>(at, repeatStride * ONE_BLK_SIZE), src,    \
                    blockStride, mask);                                                      \
  }                                                                                          \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                 \
  void name(T* at, MaskReg& src, AddrReg offset = {}) {                                      \
    OPCOV_IN_REG;                                                                            \
    static_assert(dist != MaskDist::DIST_DS, "this mode is for loads");                      \
    StoreMask(#name, kMaskBytes[int(dist)], Moved(at, offset.bytes), src);                   \
  }                                                                                          \
  template <typename T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>               \
  void name(T*& at, MaskReg& src, int32_t bytes) {                                           \
    name<T, dist>(opcov::aicore::reg::Step<post>(at, bytes), src);                           \
  }

// A byte takes a lane of 16 bits.
#define OPCOV_REG_INDEXED_MOVES(prefix)                                                     \
  template <typename V = DefaultType, typename T, typename U = DefaultType, typename R,     \
            typename I>                                                                     \
  void prefix##Gather(R& dst, T* base, I& indices, MaskReg& mask) {                         \
    OPCOV_IN_REG;                                                                           \
    static_assert(sizeof(typename R::ActualT) == (sizeof(T) == 1 ? 2 : sizeof(T)));         \
    GatherElements({__func__, kFormOf<V, R>, &mask}, dst.reg, IndexedBy<U>(base, indices)); \
  }                                                                                         \
  template <OPCOV_TYPES, typename R, typename I>                                            \
  void prefix##Scatter(T* base, R& src, I& indices, MaskReg& mask) {                        \
    OPCOV_IN_REG;                                                                           \
    constexpr Form kLanes = sizeof(T) == 1 ? Form{Type::kB16, 1} : kFormOf<T, R>;           \
    ScatterElements({__func__, kLanes, &mask}, IndexedBy<U>(base, indices), src.reg);       \
  }                                                                                         \
  template <OPCOV_TYPE, typename R, typename I>                                             \
  void prefix##GatherB(R& dst, T* base, I& offsets, MaskReg& mask) {                        \
    OPCOV_IN_REG;                                                                           \
    static_assert(kFormOf<T, R>.registers == 1);                                            \
    GatherWholeBlocks({__func__, kFormOf<uint32_t, I>, &mask}, dst.reg, base, offsets.reg); \
  }

namespace AscendC::Reg {

OPCOV_REG_LOADS(LoadAlign)
OPCOV_REG_LOADS(DataCopy)
OPCOV_REG_STORES(StoreAlign)
OPCOV_REG_STORES(DataCopy)
OPCOV_REG_INDEXED_MOVES()
OPCOV_REG_INDEXED_MOVES(DataCopy)

}  // namespace AscendC::Reg
