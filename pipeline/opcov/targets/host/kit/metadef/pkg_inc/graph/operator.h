// A node of a graph. Operators' support checks take one, but only the graph engine calls them, so
// host never makes one.
#pragma once

#include "graph/tensor.h"
#include "opcov/gaps.h"

namespace ge {

struct TensorDesc {
  Shape GetShape() const { return Shape({Missing()}); }
  Shape GetOriginShape() const { return GetShape(); }
  DataType GetDataType() const { return static_cast<DataType>(Missing()); }
  Format GetFormat() const { return static_cast<Format>(Missing()); }
  Format GetOriginFormat() const { return GetFormat(); }

 private:
  static uint32_t Missing() { return opcov::host::Unsupported("ge::TensorDesc"); }
};

class Operator {
 public:
  template <typename Key>
  TensorDesc GetInputDesc(const Key&) const {
    return {};
  }
  template <typename Key>
  TensorDesc GetOutputDesc(const Key&) const {
    return {};
  }
  TensorDesc GetInputDescByName(const char*) const { return {}; }
  TensorDesc GetOutputDescByName(const char*) const { return {}; }
  template <typename Value>
  graphStatus GetAttr(const std::string&, Value&) const {
    return opcov::host::Unsupported("ge::Operator::GetAttr");
  }
  graphStatus GetName(AscendString&) const {
    return opcov::host::Unsupported("ge::Operator::GetName");
  }
};

}  // namespace ge
