// Philox 4x32, the counter-based generator of Salmon and others (2011).
#pragma once

#include "opcov/ascendc/vectors.h"

namespace AscendC {

constexpr uint32_t PHILOX_KEY_SIZE = 2, PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];

struct PhiloxRandomParams {
  uint32_t stride, row, column;
};

}  // namespace AscendC

namespace opcov::aicore {

struct PhiloxSeed {
  uint32_t key[2], counter[4];
};

void FillRandomly(const Operand& dst, PhiloxSeed seed, int rounds, AscendC::PhiloxRandomParams rows,
                  bool isStrided);

}  // namespace opcov::aicore

#define OPCOV_PHILOX(parameter, ...)                                                               \
  template <uint16_t rounds = 7, typename T>                                                       \
  void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter, \
                    parameter) {                                                                   \
    static_assert(rounds == 7 || rounds == 10, "it has 7 or 10 rounds");                           \
    static_assert(sizeof(T) == 4, "it gives uint32_t, int32_t or float");                          \
    opcov::aicore::FillRandomly(                                                                   \
        dst, {{key[0], key[1]}, {counter[0], counter[1], counter[2], counter[3]}}, rounds,         \
        __VA_ARGS__);                                                                              \
  }

namespace AscendC {

OPCOV_PHILOX(uint16_t count, {count, 1, count}, false)
OPCOV_PHILOX(const PhiloxRandomParams& rows, rows, true)

}  // namespace AscendC
