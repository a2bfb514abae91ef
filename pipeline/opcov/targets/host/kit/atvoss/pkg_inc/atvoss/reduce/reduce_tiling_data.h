// The record of a reduction kernel, and the fields that every reduction's tiling key begins with.
#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

namespace Ops::Base {

namespace ReduceOpTmpl {
enum : int32_t {
  CONST0,
  CONST1,
  CONST2,
  CONST3,
  CONST4,
  CONST5,
  CONST6,
  CONST7,
  CONST8,
  CONST9,
  CONST10
};
constexpr int32_t MAX_DIM = 9;
constexpr int32_t PATTERN_A = 10;

// How merged axes that stay (A) and that are reduced (R) alternate, for operators with tilers of
// their own.
namespace __reducePattern {
template <int32_t kAxes>
struct Alternating {
  static constexpr uint32_t ID = kAxes == 1 ? PATTERN_A : kAxes - 1;
  static constexpr bool FirstA = true;
  static constexpr bool TailA = kAxes % 2 == 1;
  static constexpr int32_t Dim = kAxes;
};
using A = Alternating<1>;
using AR = Alternating<2>;
using ARA = Alternating<3>;
using ARAR = Alternating<4>;
using ARARA = Alternating<5>;
using ARARAR = Alternating<6>;
using ARARARA = Alternating<7>;
using ARARARAR = Alternating<8>;
using ARARARARA = Alternating<9>;
}  // namespace __reducePattern
}  // namespace ReduceOpTmpl

inline namespace stand_in {

// A is the axes that stay, and R those that are reduced.
struct ReduceOpTilingData {
  uint64_t factorACntPerCore, factorATotalCnt, ubFactorA, factorRCntPerCore, factorRTotalCnt;
  uint64_t ubFactorR, groupR, outSize, basicBlock, resultBlock;
  int32_t coreNum, realCoreNum, useNddma;
  float meanVar;
  uint64_t shape[ReduceOpTmpl::MAX_DIM];
  int64_t stride[ReduceOpTmpl::MAX_DIM], dstStride[ReduceOpTmpl::MAX_DIM];
  uint64_t sliceNum[ReduceOpTmpl::MAX_DIM], sliceShape[ReduceOpTmpl::MAX_DIM],
      sliceStride[ReduceOpTmpl::MAX_DIM];
};

}  // namespace stand_in
}  // namespace Ops::Base

#define BIT_WIDTH 8
#define OPCOV_REDUCE_FIELD(name) \
  ASCENDC_TPL_UINT_DECL(name, BIT_WIDTH, ASCENDC_TPL_UI_RANGE, 1, 0, 100)
#define REDUCE_TPL_KEY_DECL()                                     \
  OPCOV_REDUCE_FIELD(PatternID), OPCOV_REDUCE_FIELD(LoopARCount), \
      OPCOV_REDUCE_FIELD(LoopInnerARCount)
#define REDUCE_TPL_KEY_DECL_NON_CONTIGUOUS REDUCE_TPL_KEY_DECL
#define REDUCE_TPL_KEY_DECL_BATCH_INVARIANT REDUCE_TPL_KEY_DECL
