#include "opcov/ascendc/random.h"

#include "library/repeats.h"

namespace opcov::aicore {
namespace {

using Words = std::array<uint32_t, 4>;

Words Philox(const PhiloxSeed& seed, int rounds, uint64_t step) {
  Words words = BitCast<Words>(__builtin_bit_cast(__uint128_t, seed.counter) + step);
  for (uint32_t round = 0; int(round) < rounds; ++round) {
    const uint64_t a = uint64_t{0xD2511F53} * words[0], b = uint64_t{0xCD9E8D57} * words[2];
    words = {uint32_t(b >> 32) ^ words[1] ^ (seed.key[0] + round * 0x9E3779B9), uint32_t(b),
             uint32_t(a >> 32) ^ words[3] ^ (seed.key[1] + round * 0xBB67AE85), uint32_t(a)};
  }
  return words;
}

}  // namespace

void FillRandomly(const Operand& dst, PhiloxSeed seed, int rounds, AscendC::PhiloxRandomParams rows,
                  bool isStrided) {
  const CompoundCall call("PhiloxRandom");
  RequireAligned(dst.at, kBlockBytes, "dstLocal");
  const auto [stride, count, width] = rows;
  if (isStrided && (count * width == 0 || width % 4 != 0 || stride % 4 != 0 || stride < width)) {
    Fail(Kind::kLaunch,
         "it has %u rows of %u at a stride of %u, and needs multiples of 4 in rows that do not "
         "overlap",
         count, width, stride);
  }
  for (size_t row = 0; row < count; ++row) {
    // The stride passes over numbers, and leaves no gap in the tensor.
    auto* out = static_cast<uint32_t*>(Write(dst.at + 4 * row * width, 4 * size_t{width}));
    Words words{};
    for (size_t i = 0; i < width; ++i) {
      if (i % 4 == 0) words = Philox(seed, rounds, (row * stride + i) / 4);
      // A float takes 23 bits as the fraction of a number from 1 to 2.
      const float unit = BitCast<float>((words[i % 4] & 0x7FFFFF) | 0x3F800000) - 1;
      out[i] = dst.type == Type::kFloat ? BitCast<uint32_t>(unit) : words[i % 4];
    }
  }
}

}  // namespace opcov::aicore
