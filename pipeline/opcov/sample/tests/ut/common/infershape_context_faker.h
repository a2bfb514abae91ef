// A node whose outputs' shapes are to be inferred.
#pragma once

#include "node.h"

namespace gert {

struct InfershapeContextPara : sample::Node {
  InfershapeContextPara(const std::string& type, const Tensors& in, const Tensors& out,
                        const std::vector<OpAttr>& attrs, const Counts& inCounts = {},
                        const Counts& outCounts = {})
      : Node{type, in, out, attrs, inCounts, outCounts} {}

  InfershapeContextPara(const std::string& type, const Tensors& in, const Tensors& out,
                        const Counts& inCounts = {}, const Counts& outCounts = {})
      : Node{type, in, out, {}, inCounts, outCounts} {}
};

}  // namespace gert
