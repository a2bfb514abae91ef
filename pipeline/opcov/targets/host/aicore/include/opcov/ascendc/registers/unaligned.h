// Moves between registers and any address of the unified buffer, under both of their names.
#pragma once

#include "opcov/ascendc/registers/moves.h"

#define OPCOV_POST PostLiteral post = PostLiteral::POST_MODE_UPDATE

// The last argument of the form with an AddrReg is documented as unused.
#define OPCOV_REG_UNALIGNED_LOADS(name)                                                       \
  template <typename T>                                                                       \
  void name##Pre(UnalignReg& remainder, T* at, AddrReg offset = {}) {                         \
    OPCOV_IN_REG;                                                                             \
    FetchAhead(__func__, remainder, Moved(at, offset.bytes));                                 \
  }                                                                                           \
  template <OPCOV_TYPE, typename R>                                                           \
  void name(R& dst, UnalignReg& remainder, T* at) {                                           \
    OPCOV_IN_REG;                                                                             \
    LoadUnaligned({#name, kFormOf<T, R>}, dst.reg, remainder, at, Moved(at, kRegisterBytes)); \
  }                                                                                           \
  template <OPCOV_TYPE, OPCOV_POST, typename R>                                               \
  void name(R& dst, UnalignReg& remainder, T*& at, uint32_t stride) {                         \
    OPCOV_IN_REG;                                                                             \
    static_assert(post == PostLiteral::POST_MODE_UPDATE, "it always updates the address");    \
    T* const first = Step<post>(at, int32_t(stride) * sizeof(T));                             \
    LoadUnaligned({#name, kFormOf<T, R>}, dst.reg, remainder, first, at);                     \
  }                                                                                           \
  template <OPCOV_TYPE, typename R>                                                           \
  void name(R& dst, UnalignReg& remainder, T*& at, AddrReg& offset, uint32_t) {               \
    name(dst, remainder, opcov::aicore::reg::Moved(at, offset.bytes));                        \
  }

#define OPCOV_REG_UNALIGNED_STORES(name)                                                          \
  template <OPCOV_TYPE, OPCOV_POST, typename R>                                                   \
  void name(T*& at, R& src, UnalignReg& remainder, uint32_t count) {                              \
    OPCOV_IN_REG;                                                                                 \
    static_assert(post == PostLiteral::POST_MODE_UPDATE, "it always updates the address");        \
    StoreUnaligned({#name, kFormOf<T, R>}, Step<post>(at, count * sizeof(T)), src.reg, remainder, \
                   count);                                                                        \
  }                                                                                               \
  template <typename T, OPCOV_POST>                                                               \
  void name##Post(T*& at, UnalignReg& remainder, int32_t stride) {                                \
    OPCOV_IN_REG;                                                                                 \
    StoreRemainder(__func__, Step<post>(at, stride * sizeof(T)), remainder);                      \
  }                                                                                               \
  template <OPCOV_TYPE, OPCOV_POST, typename R>                                                   \
  void name(T*& at, R& src, UnalignReg& remainder, AddrReg& offset) {                             \
    T* first = opcov::aicore::reg::Moved(at, offset.bytes);                                       \
    name<T, post>(first, src, remainder, VECTOR_REG_WIDTH / sizeof(T));                           \
    offset.bytes += VECTOR_REG_WIDTH;                                                             \
  }                                                                                               \
  template <typename T>                                                                           \
  void name##Post(T*& at, UnalignReg& remainder, AddrReg& offset) {                               \
    OPCOV_IN_REG;                                                                                 \
    StoreRemainder(__func__, Moved(at, offset.bytes), remainder);                                 \
  }                                                                                               \
  template <OPCOV_TYPE, OPCOV_POST, typename R>                                                   \
  void name(T* base, R& src, UnalignReg& remainder) {                                             \
    OPCOV_IN_REG;                                                                                 \
    StoreSqueezed({#name, kFormOf<T, R>}, base, src.reg, remainder,                               \
                  post == PostLiteral::POST_MODE_UPDATE);                                         \
  }                                                                                               \
  template <typename T>                                                                           \
  void name##Post(T* base, UnalignReg& remainder) {                                               \
    OPCOV_IN_REG;                                                                                 \
    StoreRemainder(__func__, Moved(base, BytesSqueezed()), remainder);                            \
  }                                                                                               \
  template <typename T>                                                                           \
  void name(T*& at, MaskReg& src, UnalignReg& remainder) {                                        \
    OPCOV_IN_REG;                                                                                 \
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "it takes 16-bit and 32-bit types");          \
    constexpr size_t kSize = kMaskBytes[0] / sizeof(T);                                           \
    StoreMaskUnaligned(#name, kSize, Step<PostLiteral::POST_MODE_UPDATE>(at, kSize), src,         \
                       remainder);                                                                \
  }

namespace AscendC::Reg {

OPCOV_REG_UNALIGNED_LOADS(LoadUnAlign)
OPCOV_REG_UNALIGNED_LOADS(DataCopyUnAlign)
OPCOV_REG_UNALIGNED_STORES(StoreUnAlign)
OPCOV_REG_UNALIGNED_STORES(DataCopyUnAlign)

template <OPCOV_TYPE, typename R>
void Load(R& dst, T* at) {
  UnalignReg remainder;
  LoadUnAlignPre(remainder, at);
  LoadUnAlign(dst, remainder, at);
}

template <OPCOV_TYPE, typename R>
void Store(T* at, R& src, uint32_t count = VECTOR_REG_WIDTH / sizeof(T)) {
  UnalignReg remainder;
  StoreUnAlign(at, src, remainder, count);
  StoreUnAlignPost(at, remainder, 0);
}

}  // namespace AscendC::Reg
