// The high-level sorts, which keep values and indices in tensors of their own. All are stable.
#pragma once

#include "opcov/ascendc/vectors.h"

namespace AscendC {

enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
};
inline constexpr SortConfig DEFAULT_SORT_CONFIG;

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };
struct TopKConfig {
  TopKAlgo algo = TopKAlgo::MERGE_SORT;
  TopKOrder order = TopKOrder::UNSET;
  bool sorted = true;
};
inline constexpr TopKConfig defaultTopKConfig;

struct TopKInfo {
  int32_t outter = 1, inner, n;
};

namespace tiling {
struct TopkTiling;
}

}  // namespace AscendC

using AscendC::tiling::TopkTiling;

#if __NPU_ARCH__ == 3510
// The toolkit's TopK leaves these in the global scope, and kernels have come to use them.
constexpr uint32_t TWO = 2, THREE = 3, FOUR = 4, FIVE = 5, SIX = 6, SEVEN = 7, EIGHT = 8, NINE = 9;
#endif

namespace opcov::aicore {

// The tensors of a sort. Without source indices, they count from 0.
struct Ranking {
  Operand dst, dstIndices, src, srcIndices;
  bool reusesSource;
  const LocalView* temporary;
};

void SortValues(const Ranking& tensors, AscendC::SortConfig config, uint32_t count);
void TakeTop(const Ranking& tensors, const Operand& finished, AscendC::TopKMode mode,
             AscendC::TopKConfig config, int32_t k, AscendC::TopKInfo shape, bool largest);

}  // namespace opcov::aicore

#define OPCOV_UNPACKED(...) __VA_ARGS__
#define OPCOV_SORT(types, tensors, ...)                                                      \
  template <OPCOV_UNPACKED types, bool reuses = false,                                       \
            const SortConfig& config = DEFAULT_SORT_CONFIG>                                  \
  void Sort(OPCOV_UNPACKED tensors, uint32_t count) {                                        \
    opcov::aicore::SortValues({__VA_ARGS__, reuses, nullptr}, config, count);                \
  }                                                                                          \
  template <OPCOV_UNPACKED types, bool reuses = false,                                       \
            const SortConfig& config = DEFAULT_SORT_CONFIG>                                  \
  void Sort(OPCOV_UNPACKED tensors, const LocalTensor<uint8_t>& temporary, uint32_t count) { \
    opcov::aicore::SortValues({__VA_ARGS__, reuses, &temporary.view_}, config, count);       \
  }

// The tiling only repeats what the shape and `k` say.
#define OPCOV_TOP_K(view, ...)                                                                    \
  template <typename T, bool hasIndices = false, bool hasFinished = false, bool reuses = false,   \
            TopKMode mode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig,  \
            typename Tiling>                                                                      \
  void TopK(const LocalTensor<T>& dst, const LocalTensor<int32_t>& dstIndices,                    \
            const LocalTensor<T>& src, const LocalTensor<int32_t>& srcIndices,                    \
            const LocalTensor<bool>& finished, __VA_ARGS__, const Tiling&, const TopKInfo& shape, \
            bool largest = true) {                                                                \
    using namespace opcov::aicore;                                                                \
    TakeTop({dst, dstIndices, src, hasIndices ? srcIndices : Operand(), reuses, view},            \
            hasFinished ? finished : Operand(), mode, config, k, shape, largest);                 \
  }

namespace AscendC {

OPCOV_SORT((typename T), (const LocalTensor<T>& dst, const LocalTensor<T>& src), dst, {}, src, {})
OPCOV_SORT((typename T),
           (const LocalTensor<T>& dst, const LocalTensor<uint32_t>& indices,
            const LocalTensor<T>& src),
           dst, indices, src, {})
OPCOV_SORT((typename T, typename U),
           (const LocalTensor<T>& dst, const LocalTensor<U>& dstIndices, const LocalTensor<T>& src,
            const LocalTensor<U>& srcIndices),
           dst, dstIndices, src, srcIndices)
OPCOV_TOP_K(nullptr, int32_t k)
OPCOV_TOP_K(&temporary.view_, const LocalTensor<uint8_t>& temporary, int32_t k)

}  // namespace AscendC
