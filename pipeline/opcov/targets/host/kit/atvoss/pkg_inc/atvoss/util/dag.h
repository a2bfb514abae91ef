// Kernel headers describe their data flow as types. The stand-in tilers never look inside them, so
// they only have to parse.
#pragma once

#include <cstdint>

#define __aicore__
#define __global__
#define __gm__

namespace AscendC {}

namespace Ops::Base {

struct half {
  uint16_t value;
};
struct bfloat16_t {
  uint16_t value;
};
struct uint1_t {};
template <typename T>
struct LocalTensor {};
template <typename T>
struct GlobalTensor {};

enum class MemLevel : uint8_t { LEVEL_0, LEVEL_1, LEVEL_2 };
template <MemLevel level = MemLevel::LEVEL_0, bool reuseInputs = false>
struct MemOptCfg {};
template <typename Operation, typename... Inputs>
struct Bind {};
template <typename... Items>
struct Elems {};
template <typename Outputs, typename Order = void, typename Memory = void>
struct DAGSch {};

// Each node takes this many types, and then any number of constants.
#define OPCOV_NODE(Name)       \
  template <typename, auto...> \
  struct Name {};
#define OPCOV_NODE_2(Name)               \
  template <typename, typename, auto...> \
  struct Name {};
#define OPCOV_NODE_OF(Name, ...)  \
  template <__VA_ARGS__, auto...> \
  struct Name {};
#define OPCOV_HOLDER(Name) \
  template <typename...>   \
  struct Name {};

// clang-format off
namespace Placeholder {
OPCOV_HOLDER(In0) OPCOV_HOLDER(In1) OPCOV_HOLDER(In2) OPCOV_HOLDER(In3) OPCOV_HOLDER(In4)
OPCOV_HOLDER(In5) OPCOV_HOLDER(In6) OPCOV_HOLDER(In7) OPCOV_HOLDER(In8) OPCOV_HOLDER(In9)
OPCOV_HOLDER(In10) OPCOV_HOLDER(In11) OPCOV_HOLDER(Out0) OPCOV_HOLDER(Out1) OPCOV_HOLDER(Out2)
OPCOV_HOLDER(Out3) OPCOV_HOLDER(Out4) OPCOV_HOLDER(Out5) OPCOV_NODE(Var)
template <int isScalar = 0> struct ScalarAttr {};
// An operator with more inputs declares holders of its own.
template <auto...> struct InAttr {};
template <class, class = void, int = 0> struct Holder {};
template <class> struct IsInHolder {};
}  // namespace Placeholder

namespace Vec {
OPCOV_NODE(Abs) OPCOV_NODE(Add) OPCOV_NODE(Adds) OPCOV_NODE(And) OPCOV_NODE(Ands)
OPCOV_NODE(AtanPolyApprox) OPCOV_NODE(Axpy) OPCOV_NODE(Brc) OPCOV_NODE(Copy) OPCOV_NODE(CopyIn)
OPCOV_NODE(CopyInBrc) OPCOV_NODE(CopyOut) OPCOV_NODE(Cos) OPCOV_NODE(Div)
OPCOV_NODE(DivHighPrecision) OPCOV_NODE(Divs) OPCOV_NODE(Duplicate) OPCOV_NODE(Erf) OPCOV_NODE(Erfc)
OPCOV_NODE(Exp) OPCOV_NODE(Fmod) OPCOV_NODE(FmodHighPrecision) OPCOV_NODE(FusedMulAdd)
OPCOV_NODE(LeakyRelu) OPCOV_NODE(Log) OPCOV_NODE(Max) OPCOV_NODE(Maxs) OPCOV_NODE(Min)
OPCOV_NODE(Mins) OPCOV_NODE(Mul) OPCOV_NODE(Muls) OPCOV_NODE(Not) OPCOV_NODE(Or) OPCOV_NODE(Ors)
OPCOV_NODE(Power) OPCOV_NODE(Reciprocal) OPCOV_NODE(Relu) OPCOV_NODE(Sin) OPCOV_NODE(Sqrt)
OPCOV_NODE(Sub) OPCOV_NODE(Subs) OPCOV_NODE(Truncate)
OPCOV_NODE(ReduceOp) OPCOV_NODE(ReduceAllOp) OPCOV_NODE(ReduceAnyOp) OPCOV_NODE(ReduceMaxOp)
OPCOV_NODE(ReduceMinOp) OPCOV_NODE(ReduceProdOp) OPCOV_NODE(ReduceSumOp)
OPCOV_NODE_2(Cast) OPCOV_NODE_2(Compare) OPCOV_NODE_2(Select) OPCOV_NODE_2(Sqrt0ULP)

// The bases of an operator's own nodes: a result type, and one for each input.
OPCOV_NODE_2(ElemwiseUnaryOP)
OPCOV_NODE_OF(ElemwiseBinaryOP, class, class, class)
OPCOV_NODE_OF(ElemwiseTernaryOP, class, class, class, class)
OPCOV_NODE_OF(ElemwiseQuaternaryOP, class, class, class, class, class)
OPCOV_NODE_OF(ElemwiseQuinaryOP, class, class, class, class, class, class)
OPCOV_NODE_OF(Elemwise6OP, class, class, class, class, class, class, class)
OPCOV_NODE_OF(Elemwise7OP, class, class, class, class, class, class, class, class)
OPCOV_NODE_OF(Elemwise8OP, class, class, class, class, class, class, class, class, class)
OPCOV_NODE_OF(Elemwise9OP, class, class, class, class, class, class, class, class, class, class)
OPCOV_NODE_OF(Elemwise10OP, class, class, class, class, class, class, class, class, class, class,
              class)
}  // namespace Vec
// clang-format on

}  // namespace Ops::Base

#define MAKE_CONST(Type, value) Ops::Base::Elems<Type>
