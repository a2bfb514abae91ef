// The high-level element-wise calls. Each takes a temporary buffer, or else uses the free space.
#pragma once

#include "opcov/ascendc/arithmetic.h"

namespace opcov::aicore {

// The default count: all of the source.
constexpr uint32_t kAll = ~uint32_t{0};

struct MathsCall {
  const char* name;
  Op op;
  const LocalView* temporary;
  uint32_t count;
  bool reusesSource = false, usesTemporary = true;
};

void Calculate(const MathsCall& call, const Operand& dst, const Operand& a, const Operand& b = {},
               const Operand& c = {});

enum class Test : uint8_t { kIsNan, kIsInf, kIsFinite, kNot, kAnd, kOr, kXor };
// Writes 1 or 0, in the type of `dst`.
void TestLanes(const char* call, Test test, uint32_t count, const Operand& dst, const Operand& a,
               const Operand& b = {});

template <typename A, typename B = A>
uint32_t CountOf(uint32_t count, const A& a, const B& b) {
  if constexpr (kIsTensor<A>) {
    return count == kAll ? a.GetSize() : count;
  } else {
    return CountOf(count, b, b);
  }
}

}  // namespace opcov::aicore

#define OPCOV_MATHS_TEMPLATE \
  typename T, bool isReuseSource = false, const auto & = opcov::aicore::kAnyAlgorithm

// The arguments after `op` are further operands.
#define OPCOV_MATHS(name, op, ...)                                                             \
  template <OPCOV_MATHS_TEMPLATE>                                                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                              \
            uint32_t count = opcov::aicore::kAll) {                                            \
    using namespace opcov::aicore;                                                             \
    Calculate({#name, Op::op, nullptr, CountOf(count, src, src), isReuseSource}, dst,          \
              src, ##__VA_ARGS__);                                                             \
  }                                                                                            \
  template <OPCOV_MATHS_TEMPLATE>                                                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                              \
            const LocalTensor<uint8_t>& temporary, uint32_t count = opcov::aicore::kAll) {     \
    using namespace opcov::aicore;                                                             \
    Calculate({#name, Op::op, &temporary.view_, CountOf(count, src, src), isReuseSource}, dst, \
              src, ##__VA_ARGS__);                                                             \
  }

#define OPCOV_BINARY_MATHS(name, op)                                                             \
  template <OPCOV_MATHS_TEMPLATE, typename A, typename B>                                        \
  void name(const LocalTensor<T>& dst, const A& a, const B& b,                                   \
            uint32_t count = opcov::aicore::kAll) {                                              \
    using namespace opcov::aicore;                                                               \
    Calculate({#name, Op::op, nullptr, CountOf(count, a, b)}, dst, Operand::Source<T>(a, false), \
              Operand::Source<T>(b, false));                                                     \
  }                                                                                              \
  template <OPCOV_MATHS_TEMPLATE, typename A, typename B>                                        \
  void name(const LocalTensor<T>& dst, const A& a, const B& b,                                   \
            const LocalTensor<uint8_t>& temporary, uint32_t count = opcov::aicore::kAll) {       \
    using namespace opcov::aicore;                                                               \
    Calculate({#name, Op::op, &temporary.view_, CountOf(count, a, b)}, dst,                      \
              Operand::Source<T>(a, false), Operand::Source<T>(b, false));                       \
  }

#define OPCOV_CLAMP(name, op)                                                                     \
  template <typename T, bool isReuseSource = false>                                               \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::common_type_t<T> limit,    \
            uint32_t count) {                                                                     \
    using namespace opcov::aicore;                                                                \
    Calculate({#name, Op::op, nullptr, count}, dst, src, Operand::Scalar(limit));                 \
  }                                                                                               \
  template <typename T, bool isReuseSource = false>                                               \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const LocalTensor<uint8_t>& temporary, std::common_type_t<T> limit, uint32_t count) { \
    using namespace opcov::aicore;                                                                \
    Calculate({#name, Op::op, &temporary.view_, count}, dst, src, Operand::Scalar(limit));        \
  }

// For the calls whose template arguments, after the type, choose between approximations.
#define OPCOV_APPROXIMATED(name, op, options, usesTemporary, ...)                              \
  template <typename T, options, bool = false>                                                 \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {            \
    using namespace opcov::aicore;                                                             \
    Calculate({#name, Op::op, nullptr, count, false, usesTemporary}, dst, src, ##__VA_ARGS__); \
  }                                                                                            \
  template <typename T, options, bool = false>                                                 \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                              \
            const LocalTensor<uint8_t>& temporary, uint32_t count) {                           \
    using namespace opcov::aicore;                                                             \
    Calculate({#name, Op::op, &temporary.view_, count, false, usesTemporary}, dst,             \
              src, ##__VA_ARGS__);                                                             \
  }

namespace AscendC {

constexpr float PI = 3.14159265358979323846f;

OPCOV_MATHS(Sin, kSin)
OPCOV_MATHS(Cos, kCos)
OPCOV_MATHS(Tan, kTan)
OPCOV_MATHS(Asin, kAsin)
OPCOV_MATHS(Acos, kAcos)
OPCOV_MATHS(Atan, kAtan)
OPCOV_MATHS(Sinh, kSinh)
OPCOV_MATHS(Cosh, kCosh)
OPCOV_MATHS(Tanh, kTanh)
OPCOV_MATHS(Asinh, kAsinh)
OPCOV_MATHS(Acosh, kAcosh)
OPCOV_MATHS(Atanh, kAtanh)
OPCOV_MATHS(Log2, kLog2)
OPCOV_MATHS(Log10, kLog10)
OPCOV_MATHS(Erf, kErf)
OPCOV_MATHS(Erfc, kErfc)
OPCOV_MATHS(Lgamma, kLgamma)
OPCOV_MATHS(Digamma, kDigamma)
OPCOV_MATHS(Floor, kFloor)
OPCOV_MATHS(Ceil, kCeil)
OPCOV_MATHS(Trunc, kTrunc)
OPCOV_MATHS(Frac, kFrac)
OPCOV_MATHS(Sign, kSign)
OPCOV_MATHS(Sigmoid, kSigmoid)
OPCOV_MATHS(Log, kLn)
OPCOV_MATHS(Round, kRint)
OPCOV_MATHS(Silu, kSwish, Operand::Scalar(T(1)))
OPCOV_BINARY_MATHS(Power, kPow)
OPCOV_BINARY_MATHS(Fmod, kFmod)
OPCOV_BINARY_MATHS(Xor, kXor)
OPCOV_CLAMP(ClampMax, kMin)
OPCOV_CLAMP(ClampMin, kMax)
OPCOV_APPROXIMATED(Exp, kExp, uint8_t taylorExpandLevel, taylorExpandLevel > 0)
OPCOV_APPROXIMATED(Gelu, kGelu, bool highPrecision = false, true)
OPCOV_APPROXIMATED(FasterGelu, kSwish, bool highPrecision = false, true, Operand::Scalar(T(1.702f)))

template <typename T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
           std::common_type_t<T> beta) {
  using namespace opcov::aicore;
  Calculate({__func__, Op::kSwish, nullptr, count}, dst, src, Operand::Scalar(beta));
}

template <typename T, typename U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, std::common_type_t<U> scalar,
          const LocalTensor<uint8_t>& temporary, uint32_t count) {
  using namespace opcov::aicore;
  Calculate({__func__, Op::kMulAdd, &temporary.view_, count}, dst, src, Operand::Scalar(scalar),
            dst);
}

OPCOV_ALGORITHMS(SinAlgo, SinConfig, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
OPCOV_ALGORITHMS(CosAlgo, CosConfig, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
OPCOV_ALGORITHMS(TanhAlgo, TanhConfig, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
OPCOV_ALGORITHMS(ErfAlgo, ErfConfig, defaultErfConfig, PADE_APPROXIMATION,
                 SUBSECTION_POLYNOMIAL_APPROXIMATION)
OPCOV_ALGORITHMS(PowerAlgo, PowerConfig, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
OPCOV_ALGORITHMS(AtanAlgo, AtanConfig, defaultAtanConfig, TAYLOR_EXPANSION,
                 POLYNOMIAL_APPROXIMATION)
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
struct FmodConfig {
  FmodAlgo algo{};
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
OPCOV_BINARY_MATHS(Hypot, kHypot)

// The 950 works in registers, so its calls leave their temporary buffers and sources alone.
#define OPCOV_IN_REGISTERS(name, work, ...)                                                        \
  struct name##Config {                                                                            \
    bool isReuseSource;                                                                            \
  };                                                                                               \
  template <const auto& = opcov::aicore::kAnyAlgorithm, typename T, typename U>                    \
  void name(const LocalTensor<T>& dst, __VA_ARGS__, uint32_t count) {                              \
    using namespace opcov::aicore;                                                                 \
    work;                                                                                          \
  }                                                                                                \
  template <const auto& = opcov::aicore::kAnyAlgorithm, typename T, typename U>                    \
  void name(const LocalTensor<T>& dst, __VA_ARGS__, const LocalTensor<uint8_t>&, uint32_t count) { \
    using namespace opcov::aicore;                                                                 \
    work;                                                                                          \
  }
#define OPCOV_ONE_SOURCE(name, work, how) \
  OPCOV_IN_REGISTERS(name, work(#name, how, count, dst, a), const LocalTensor<U>& a)
#define OPCOV_TWO_SOURCES(name, work, how)                                              \
  OPCOV_IN_REGISTERS(name, work(#name, how, count, dst, a, b), const LocalTensor<U>& a, \
                     const LocalTensor<U>& b)
#define OPCOV_CALCULATE(name, op, count, ...) Calculate({name, op, nullptr, count}, __VA_ARGS__)

OPCOV_ONE_SOURCE(IsNan, TestLanes, Test::kIsNan)
OPCOV_ONE_SOURCE(IsInf, TestLanes, Test::kIsInf)
OPCOV_ONE_SOURCE(LogicalNot, TestLanes, Test::kNot)
OPCOV_TWO_SOURCES(LogicalAnd, TestLanes, Test::kAnd)
OPCOV_TWO_SOURCES(LogicalOr, TestLanes, Test::kOr)
OPCOV_TWO_SOURCES(LogicalXor, TestLanes, Test::kXor)
OPCOV_ONE_SOURCE(Rint, OPCOV_CALCULATE, Op::kRint)
OPCOV_ONE_SOURCE(BitwiseNot, OPCOV_CALCULATE, Op::kNot)
OPCOV_TWO_SOURCES(BitwiseAnd, OPCOV_CALCULATE, Op::kAnd)
OPCOV_TWO_SOURCES(BitwiseOr, OPCOV_CALCULATE, Op::kOr)
OPCOV_TWO_SOURCES(BitwiseXor, OPCOV_CALCULATE, Op::kXor)
OPCOV_IN_REGISTERS(Fma, Calculate({"Fma", Op::kMulAdd, nullptr, count}, dst, a, b, c),
                   const LocalTensor<U>& a, const LocalTensor<U>& b, const LocalTensor<U>& c)

template <typename T, typename U>
void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, uint32_t count) {
  opcov::aicore::TestLanes(__func__, opcov::aicore::Test::kIsFinite, count, dst, src);
}

}  // namespace AscendC
