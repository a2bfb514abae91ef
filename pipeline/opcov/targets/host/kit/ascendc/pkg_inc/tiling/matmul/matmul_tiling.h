// Ascend C's matmul tiler. A problem can be described to it, but asking for a result stops the
// tiling.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "opcov/gaps.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(TCubeTiling)
OPCOV_CUBE_TILING(TILING_DATA_FIELD_DEF)
END_TILING_DATA_DEF

}  // namespace optiling

namespace matmul_tiling {
// Its symbols must differ from those of the real library, which --devkit links.
inline namespace stand_in {

// clang-format off
enum class DataType {
  DT_FLOAT = 0, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32,
  DT_INT64, DT_UINT64, DT_DOUBLE, DT_BOOL, DT_BF16 = 27, DT_UNDEFINED, DT_INT4, DT_BFLOAT16 = 33,
  DT_HIFLOAT8, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT4_E1M2, DT_FLOAT8_E8M0,
  DT_MAX,
};
// clang-format on
enum class TPosition { GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, TSCM, MAX };
enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };
enum class MatrixTraverse { NOSET, FIRSTM, FIRSTN };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class DequantType { SCALAR, TENSOR };

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

#define OPCOV_MATMUL_SETTING(Name) \
  template <typename... Values>    \
  int32_t Name(const Values&...) { \
    return Accept();               \
  }

class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase();
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC&);
  explicit MatmulApiTilingBase(const PlatformInfo&);

  OPCOV_MATMUL_SETTING(SetAType)
  OPCOV_MATMUL_SETTING(SetBType)
  OPCOV_MATMUL_SETTING(SetCType)
  OPCOV_MATMUL_SETTING(SetBiasType)
  OPCOV_MATMUL_SETTING(SetDequantType)
  OPCOV_MATMUL_SETTING(SetShape)
  OPCOV_MATMUL_SETTING(SetOrgShape)
  OPCOV_MATMUL_SETTING(SetSingleShape)
  OPCOV_MATMUL_SETTING(SetSingleRange)
  OPCOV_MATMUL_SETTING(SetBias)
  OPCOV_MATMUL_SETTING(EnableBias)
  OPCOV_MATMUL_SETTING(SetFixSplit)
  OPCOV_MATMUL_SETTING(SetSplitRange)
  OPCOV_MATMUL_SETTING(SetBufferSpace)
  OPCOV_MATMUL_SETTING(SetDoubleBuffer)
  OPCOV_MATMUL_SETTING(SetTraverse)
  OPCOV_MATMUL_SETTING(SetDim)
  OPCOV_MATMUL_SETTING(SetSparse)
  OPCOV_MATMUL_SETTING(SetMatmulConfigParams)

  template <typename Record>
  int64_t GetTiling(Record&) {
    return Solve();
  }
  int32_t GetBaseM() const { return Solve(); }
  int32_t GetBaseN() const { return Solve(); }
  int32_t GetBaseK() const { return Solve(); }

 private:
  static int32_t Accept();
  static int32_t Solve();
};

#undef OPCOV_MATMUL_SETTING

struct MatmulApiTiling : MatmulApiTilingBase {
  using MatmulApiTilingBase::MatmulApiTilingBase;
};
struct MultiCoreMatmulTiling : MatmulApiTilingBase {
  using MatmulApiTilingBase::MatmulApiTilingBase;
};
struct BatchMatmulTiling : MatmulApiTilingBase {
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

}  // namespace stand_in
}  // namespace matmul_tiling
