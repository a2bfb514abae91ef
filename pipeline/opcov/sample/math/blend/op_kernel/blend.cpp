// Each core streams its share through the unified buffer: copy in, compute, copy out.
#include "blend_tiling_data.h"
#include "blend_tiling_key.h"
#include "kernel_operator.h"

using namespace AscendC;

// With two buffers in a queue, one tile is copied while another is computed.
constexpr int32_t kBuffers = 2;

template <typename T, bool kWidens>
class Blend {
 public:
  __aicore__ inline Blend(TPipe& pipe, const BlendTiling& tiling) : tiling_(tiling) {
    pipe.InitBuffer(firstQueue_, kBuffers, tiling.tileElements * sizeof(T));
    pipe.InitBuffer(secondQueue_, kBuffers, tiling.tileElements * sizeof(T));
    pipe.InitBuffer(outQueue_, kBuffers, tiling.tileElements * sizeof(T));
    if constexpr (kWidens) pipe.InitBuffer(wide_, 2 * tiling.tileElements * sizeof(float));
  }

  __aicore__ inline void Run(GM_ADDR first, GM_ADDR second, GM_ADDR out) {
    first_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(first));
    second_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(second));
    out_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(out));
    const int64_t begin = GetBlockIdx() * tiling_.coreElements;
    const int64_t end = Smaller(begin + tiling_.coreElements, tiling_.elements);
    for (int64_t at = begin; at < end; at += tiling_.tileElements) {
      const uint32_t count = Smaller(tiling_.tileElements, end - at);
      CopyIn(firstQueue_, first_[at], count);
      CopyIn(secondQueue_, second_[at], count);
      Compute(count);
      CopyOut(out_[at], count);
    }
  }

 private:
  using InQueue = TQue<TPosition::VECIN, kBuffers>;

  __aicore__ static inline int64_t Smaller(int64_t a, int64_t b) { return a < b ? a : b; }

  // DataCopy moves only whole blocks of 32 bytes, which the last tile need not fill.
  __aicore__ static inline DataCopyExtParams Exactly(uint32_t count) {
    return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
  }

  __aicore__ inline void CopyIn(InQueue& queue, const GlobalTensor<T>& from, uint32_t count) {
    LocalTensor<T> tile = queue.template AllocTensor<T>();
    DataCopyPad(tile, from, Exactly(count), DataCopyPadExtParams<T>());
    queue.EnQue(tile);
  }

  __aicore__ inline void Compute(uint32_t count) {
    LocalTensor<T> first = firstQueue_.template DeQue<T>();
    LocalTensor<T> second = secondQueue_.template DeQue<T>();
    LocalTensor<T> out = outQueue_.template AllocTensor<T>();
    if constexpr (kWidens) {
      // The difference of two halves can overflow, so the work is done in float.
      LocalTensor<float> wideFirst = wide_.template Get<float>();
      LocalTensor<float> wideSecond = wideFirst[tiling_.tileElements];
      Cast(wideFirst, first, RoundMode::CAST_NONE, count);
      Cast(wideSecond, second, RoundMode::CAST_NONE, count);
      Interpolate(wideSecond, wideFirst, wideSecond, count);
      Cast(out, wideSecond, RoundMode::CAST_RINT, count);
    } else {
      Interpolate(out, first, second, count);
    }
    outQueue_.EnQue(out);
    firstQueue_.FreeTensor(first);
    secondQueue_.FreeTensor(second);
  }

  __aicore__ inline void Interpolate(const LocalTensor<float>& out, const LocalTensor<float>& first,
                                     const LocalTensor<float>& second, uint32_t count) {
    Sub(out, second, first, count);
    Muls(out, out, tiling_.weight, count);
    Add(out, out, first, count);
  }

  __aicore__ inline void CopyOut(const GlobalTensor<T>& to, uint32_t count) {
    LocalTensor<T> tile = outQueue_.template DeQue<T>();
    DataCopyPad(to, tile, Exactly(count));
    outQueue_.FreeTensor(tile);
  }

  const BlendTiling& tiling_;
  GlobalTensor<T> first_, second_, out_;
  InQueue firstQueue_, secondQueue_;
  TQue<TPosition::VECOUT, kBuffers> outQueue_;
  TBuf<TPosition::VECCALC> wide_;
};

template <bool kWidens>
__global__ __aicore__ void blend(GM_ADDR first, GM_ADDR second, GM_ADDR out, GM_ADDR workspace,
                                 GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(BlendTiling);
  GET_TILING_DATA(data, tiling);
  TPipe pipe;
  using T = std::conditional_t<kWidens, half, float>;
  Blend<T, kWidens>(pipe, data).Run(first, second, out);
}
