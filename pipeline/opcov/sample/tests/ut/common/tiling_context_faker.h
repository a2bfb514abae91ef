// A node to tile, and the chip to tile it for.
#pragma once

#include "node.h"

namespace gert {

struct TilingContextPara : sample::Node {
  struct Chip {
    void* compileInfo = nullptr;
    uint64_t cores = 64;
    uint64_t bufferBytes = 256 * 1024;
    uint64_t tilingBytes = 4096;
  };

  // The last arguments are the first members of a Chip.
  template <typename... Figures>
  TilingContextPara(const std::string& type, const Tensors& in, const Tensors& out,
                    const std::vector<OpAttr>& attrs, const Counts& inCounts,
                    const Counts& outCounts, void* compileInfo, Figures... figures)
      : Node{type, in, out, attrs, inCounts, outCounts}, chip{compileInfo, figures...} {}

  template <typename... Figures>
  TilingContextPara(const std::string& type, const Tensors& in, const Tensors& out,
                    const std::vector<OpAttr>& attrs, void* compileInfo, Figures... figures)
      : TilingContextPara(type, in, out, attrs, Counts(), Counts(), compileInfo, figures...) {}

  template <typename... Figures>
  TilingContextPara(const std::string& type, const Tensors& in, const Tensors& out,
                    const Counts& inCounts, const Counts& outCounts, void* compileInfo,
                    Figures... figures)
      : TilingContextPara(type, in, out, std::vector<OpAttr>(), inCounts, outCounts, compileInfo,
                          figures...) {}

  template <typename... Figures>
  TilingContextPara(const std::string& type, const Tensors& in, const Tensors& out,
                    void* compileInfo, Figures... figures)
      : TilingContextPara(type, in, out, std::vector<OpAttr>(), Counts(), Counts(), compileInfo,
                          figures...) {}

  Chip chip;
};

}  // namespace gert
