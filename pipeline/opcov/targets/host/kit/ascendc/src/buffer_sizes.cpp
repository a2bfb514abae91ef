// How many buffers of the input's size, and how many more bytes, Ascend C's high-level calls need.
#include "opcov/chip.h"
#include "opcov/log_sink.h"
#include "tiling/tiling_api.h"

namespace AscendC {

void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool exponentIsTensor, bool isInteger,
                                 uint32_t typeSize, uint32_t& buffers, uint32_t& extraBytes) {
  const auto arch = static_cast<NpuArch>(opcov::host::CurrentChip().arch);
  const bool isHalf = !isInteger && typeSize != sizeof(float);
  if (arch == NpuArch::DAV_3510) {
    buffers = isInteger ? 0 : isHalf ? 6 : 3;
    extraBytes = 0;
  } else if (arch == NpuArch::DAV_2201 || arch == NpuArch::DAV_2002) {
    // A scalar operand takes one more buffer of 32-bit values, and so does the 310P.
    const uint32_t forScalar = baseIsTensor && exponentIsTensor ? 0 : 1;
    const uint32_t forChip = arch == NpuArch::DAV_2002 ? 1 : 0;
    buffers = isHalf ? 14 + 2 * forChip : (isInteger ? 6 : 4) + forScalar + forChip;
    extraBytes = isInteger ? 0 : 256;
  } else {
    OPCOV_LOG(kError, __func__, "this chip has no Power");
  }
}

// The least is enough for one repeat of 256 bytes at a time. A half cannot reuse its source.
void GetSinMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool reusesSource,
                         uint32_t& most, uint32_t& least) {
  const uint32_t buffers = typeSize == sizeof(float) ? 3 - reusesSource : reusesSource ? 0 : 8;
  least = buffers * 256;
  most = std::max<uint32_t>(buffers * typeSize * shape.GetShapeSize(), least);
}

void GetCosMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool reusesSource,
                         uint32_t& most, uint32_t& least) {
  GetSinMaxMinTmpSize(shape, typeSize, reusesSource, most, least);
}

void GetFmodTmpBufferFactorSize(uint32_t typeSize, uint32_t& buffers, uint32_t& extraBytes) {
  buffers = typeSize == sizeof(float) ? 1 : 8;
  extraBytes = 0;
}

}  // namespace AscendC
