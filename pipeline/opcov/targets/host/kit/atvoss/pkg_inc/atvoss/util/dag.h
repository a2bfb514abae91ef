// Kernel headers describe their data flow as types. Tiling only names them, so they are empty.
#pragma once

#include <cstdint>

struct half;
struct bfloat16_t;

namespace AscendC {}

namespace Ops::Base {

template <typename Operation, typename... Inputs>
struct Bind;
template <typename... Items>
struct Elems;
template <typename T, int64_t value>
struct Constant;
enum class MemLevel { LEVEL_0, LEVEL_1, LEVEL_2 };
template <MemLevel level>
struct MemOptCfg;
template <typename Outputs, typename Order = void, typename Memory = void>
struct DAGSch;

namespace Placeholder {
template <typename T>
struct In0;
template <typename T>
struct In1;
template <typename T>
struct Out0;
}  // namespace Placeholder

namespace Vec {
template <typename T>
struct CopyInBrc;
template <typename T>
struct CopyOut;
template <typename T>
struct Add;
template <typename T>
struct Mins;
template <typename To, typename From, int rounding>
struct Cast;
}  // namespace Vec

}  // namespace Ops::Base

#define MAKE_CONST(Type, value) Ops::Base::Constant<Type, value>
#define ASCENDC_TPL_ARGS_DECL(...) static_assert(true)
#define ASCENDC_TPL_SEL(...) static_assert(true)
