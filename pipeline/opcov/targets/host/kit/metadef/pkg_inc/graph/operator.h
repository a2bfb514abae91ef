// A node of a graph. Unit tests describe an operator's inputs and attributes with one.
#pragma once

#include <map>

#include "graph/tensor.h"
#include "opcov/gaps.h"

// Each type of attribute: its name in a prototype, its name at run time, and its C++ type.
#define OPCOV_GRAPH_ATTRIBUTES(X)                           \
  X(Int, "VT_INT", int64_t)                                 \
  X(Float, "VT_FLOAT", float)                               \
  X(Bool, "VT_BOOL", bool)                                  \
  X(String, "VT_STRING", std::string)                       \
  X(Type, "VT_DATA_TYPE", DataType)                         \
  X(Tensor, "VT_TENSOR", Tensor)                            \
  X(ListInt, "VT_LIST_INT", std::vector<int64_t>)           \
  X(ListFloat, "VT_LIST_FLOAT", std::vector<float>)         \
  X(ListBool, "VT_LIST_BOOL", std::vector<bool>)            \
  X(ListString, "VT_LIST_STRING", std::vector<std::string>) \
  X(ListType, "VT_LIST_DATA_TYPE", std::vector<DataType>)   \
  X(ListListInt, "VT_LIST_LIST_INT", std::vector<std::vector<int64_t>>)

namespace ge {

// Copies are the same node.
class Operator {
 public:
  Operator();
  Operator(const std::string& name, const std::string& type);

  std::string GetName() const;
  graphStatus GetName(AscendString& name) const;
  std::string GetOpType() const;

  // An optional input counts only once it is described, but it always has an index.
  size_t GetInputsSize() const;
  size_t GetOutputsSize() const;
  TensorDesc GetInputDesc(uint32_t index) const;
  TensorDesc GetOutputDesc(uint32_t index) const;
  TensorDesc GetInputDesc(const std::string& name) const;
  TensorDesc GetOutputDesc(const std::string& name) const;
  TensorDesc GetInputDescByName(const char* name) const { return GetInputDesc(name); }
  TensorDesc GetOutputDescByName(const char* name) const { return GetOutputDesc(name); }
  graphStatus UpdateInputDesc(uint32_t index, const TensorDesc& desc);
  graphStatus UpdateOutputDesc(uint32_t index, const TensorDesc& desc);
  graphStatus UpdateInputDesc(const std::string& name, const TensorDesc& desc);
  graphStatus UpdateOutputDesc(const std::string& name, const TensorDesc& desc);

  // Feeds an input from the first output of another node.
  Operator& SetInput(const std::string& name, const Operator& source);
  // Fails unless a constant node feeds that input.
  graphStatus GetInputConstData(uint32_t index, Tensor& data) const;

#define OPCOV_ATTRIBUTE(Kind, label, ...)                               \
  using Op##Kind = __VA_ARGS__;                                         \
  Operator& SetAttr(const std::string& name, const __VA_ARGS__& value); \
  graphStatus GetAttr(const std::string& name, __VA_ARGS__& value) const;
  OPCOV_GRAPH_ATTRIBUTES(OPCOV_ATTRIBUTE)
#undef OPCOV_ATTRIBUTE
  Operator& SetAttr(const std::string& name, int32_t value);
  Operator& SetAttr(const std::string& name, uint32_t value);
  Operator& SetAttr(const std::string& name, const char* value);
  Operator& SetAttr(const std::string& name, const std::vector<int32_t>& values);
  Operator& SetAttr(const std::string& name, std::initializer_list<int64_t> values);
  // Of the other types, which only the graph engine's own calls of an operator ask for.
  template <typename Value>
  graphStatus GetAttr(const std::string&, Value&) const {
    return opcov::host::Unsupported("ge::Operator::GetAttr");
  }
  std::map<std::string, std::string> GetAllAttrNamesAndTypes() const;

  graphStatus InferShapeAndType() { return opcov::host::Unsupported("the graph engine"); }
  graphStatus VerifyAllAttr(bool = false) { return InferShapeAndType(); }

 protected:
  // What each clause of a prototype yields. The next clause begins with a call of it.
  struct Clause {
    Clause Next() const { return {}; }
  };

  Clause AddInput(const std::string& name, bool optional = false);
  Clause AddOutput(const std::string& name);
  template <typename Value>
  Clause AddAttr(const std::string& name, const Value& value) {
    SetAttr(name, value);
    return {};
  }

 private:
  struct Node;
  std::shared_ptr<Node> node_;
};

class GNode {
 public:
  explicit GNode(const Operator& node) : node_(node) {}

  graphStatus GetInputConstData(int32_t index, Tensor& data) const {
    return node_.GetInputConstData(index, data);
  }

 private:
  Operator node_;
};

struct Graph {
  GNode AddNodeByOp(const Operator& node) { return GNode(node); }
};

}  // namespace ge
