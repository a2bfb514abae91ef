// Tiling keys that encode the entry's template arguments. kernels/survey.py decodes them.
#pragma once

#include "opcov/entry.h"

#ifndef OPCOV_GTEST
template <int id>
struct TypeFromId {
  using type = void;
};

#define OPCOV_TYPE_OF(id, Type) \
  template <>                   \
  struct TypeFromId<id> {       \
    using type = Type;          \
  }
OPCOV_TYPE_OF(DT_FLOAT, float);
OPCOV_TYPE_OF(DT_FLOAT16, half);
OPCOV_TYPE_OF(DT_BF16, bfloat16_t);
OPCOV_TYPE_OF(DT_DOUBLE, double);
OPCOV_TYPE_OF(DT_BOOL, bool);
OPCOV_TYPE_OF(DT_INT4, AscendC::int4b_t);
OPCOV_TYPE_OF(DT_INT8, int8_t);
OPCOV_TYPE_OF(DT_INT16, int16_t);
OPCOV_TYPE_OF(DT_INT32, int32_t);
OPCOV_TYPE_OF(DT_INT64, int64_t);
OPCOV_TYPE_OF(DT_UINT8, uint8_t);
OPCOV_TYPE_OF(DT_UINT16, uint16_t);
OPCOV_TYPE_OF(DT_UINT32, uint32_t);
OPCOV_TYPE_OF(DT_UINT64, uint64_t);
#if __NPU_ARCH__ == 3510
OPCOV_TYPE_OF(DT_COMPLEX32, complex32);
OPCOV_TYPE_OF(DT_COMPLEX64, complex64);
OPCOV_TYPE_OF(DT_HIFLOAT8, hifloat8_t);
OPCOV_TYPE_OF(DT_FLOAT8_E5M2, fp8_e5m2_t);
OPCOV_TYPE_OF(DT_FLOAT8_E4M3FN, fp8_e4m3fn_t);
OPCOV_TYPE_OF(DT_FLOAT4_E2M1, fp4x2_e2m1_t);
OPCOV_TYPE_OF(DT_FLOAT4_E1M2, fp4x2_e1m2_t);
#endif
#undef OPCOV_TYPE_OF
#endif

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define ASCENDC_TPL_INPUT(index) input index
#define ASCENDC_TPL_OUTPUT(index) output index

#ifdef OPCOV_SURVEY
#define ASCENDC_TPL_ARGS_DECL(type, ...) OPCOV_MARK(declaration) __VA_ARGS__
#define ASCENDC_TPL_SEL(...) __VA_ARGS__
#else
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
#endif

#define ASCENDC_TPL_UINT_DECL(name, ...) OPCOV_MARK(uint, #name, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) OPCOV_MARK(bool, #name, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) OPCOV_MARK(byte, #name, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) OPCOV_MARK(format, #name, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) OPCOV_MARK(type, #name, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) OPCOV_MARK(kernel_type, #name, __VA_ARGS__)

#define ASCENDC_TPL_ARGS_SEL(...) OPCOV_MARK(selection) __VA_ARGS__
#define ASCENDC_TPL_UINT_SEL(name, ...) OPCOV_MARK(select_uint, #name, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) OPCOV_MARK(select, #name, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_SEL(name, ...) OPCOV_MARK(select, #name, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) OPCOV_MARK(select, #name, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) OPCOV_MARK(select, #name, __VA_ARGS__)
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) OPCOV_MARK(select, #name, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) OPCOV_MARK(select_task, __VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) OPCOV_MARK(struct)
