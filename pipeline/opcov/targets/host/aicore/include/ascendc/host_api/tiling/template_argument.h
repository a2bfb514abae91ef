// Tiling keys that encode the entry's template arguments. kernels/survey.py decodes them.
#pragma once

#include "opcov/entry.h"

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
