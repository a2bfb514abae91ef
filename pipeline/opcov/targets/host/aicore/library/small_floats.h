#pragma once

#include "opcov/elements.h"

namespace opcov::aicore {

inline bool IsSmallFloat(Type type) { return type >= Type::kHiFloat8 && type <= Type::kFloat8E8M0; }

void WidenSmallFloats(Type from, size_t count, float* out, const uint8_t* in);
void NarrowToSmallFloats(Type to, Rounding rounding, size_t count, uint8_t* out, const float* in);
// The largest finite value of a float of up to 16 bits.
float LargestOf(Type type);

}  // namespace opcov::aicore
