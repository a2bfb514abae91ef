#include <algorithm>
#include <any>

#include "graph/operator.h"

namespace ge {

graphStatus Shape::SetDim(size_t axis, int64_t length) {
  if (axis >= dims_.size()) return GRAPH_FAILED;
  dims_[axis] = length;
  return GRAPH_SUCCESS;
}

graphStatus TensorDesc::GetShapeRange(ShapeRange& range) const {
  range = range_;
  return GRAPH_SUCCESS;
}

graphStatus TensorDesc::SetShapeRange(const ShapeRange& range) {
  range_ = range;
  return GRAPH_SUCCESS;
}

graphStatus Tensor::SetData(const uint8_t* data, size_t size) {
  data_ = std::make_shared<std::vector<uint8_t>>(data, data + size);
  return GRAPH_SUCCESS;
}

struct Operator::Node {
  // The inputs or the outputs.
  struct Side {
    uint32_t IndexOf(const std::string& name) const {
      return std::find(names.begin(), names.end(), name) - names.begin();
    }
    TensorDesc At(uint32_t index) const {
      return index < descs.size() ? descs[index] : TensorDesc();
    }
    graphStatus Update(uint32_t index, const TensorDesc& desc) {
      if (index >= descs.size()) return GRAPH_FAILED;
      descs[index] = desc;
      return GRAPH_SUCCESS;
    }

    std::vector<std::string> names;
    std::vector<TensorDesc> descs;
  };

  std::string name, type;
  Side inputs, outputs;
  std::map<uint32_t, Operator> sources;
  std::map<std::string, std::string> attributeTypes;
  std::map<std::string, std::any> attributes;
};

Operator::Operator() : node_(std::make_shared<Node>()) {}

Operator::Operator(const std::string& name, const std::string& type) : Operator() {
  node_->name = name;
  node_->type = type;
}

std::string Operator::GetName() const { return node_->name; }
std::string Operator::GetOpType() const { return node_->type; }

graphStatus Operator::GetName(AscendString& name) const {
  name = node_->name.c_str();
  return GRAPH_SUCCESS;
}

Operator::Clause Operator::AddInput(const std::string& name, bool optional) {
  node_->inputs.names.push_back(name);
  node_->inputs.descs.push_back(optional ? TensorDesc({}, FORMAT_RESERVED, DT_UNDEFINED)
                                         : TensorDesc());
  return {};
}

Operator::Clause Operator::AddOutput(const std::string& name) {
  node_->outputs.names.push_back(name);
  node_->outputs.descs.emplace_back();
  return {};
}

size_t Operator::GetInputsSize() const {
  const auto& descs = node_->inputs.descs;
  return std::count_if(descs.begin(), descs.end(), [](const TensorDesc& desc) {
    return desc.GetDataType() != DT_UNDEFINED || desc.GetFormat() != FORMAT_RESERVED;
  });
}

size_t Operator::GetOutputsSize() const { return node_->outputs.descs.size(); }
TensorDesc Operator::GetInputDesc(uint32_t index) const { return node_->inputs.At(index); }
TensorDesc Operator::GetOutputDesc(uint32_t index) const { return node_->outputs.At(index); }

TensorDesc Operator::GetInputDesc(const std::string& name) const {
  return GetInputDesc(node_->inputs.IndexOf(name));
}

TensorDesc Operator::GetOutputDesc(const std::string& name) const {
  return GetOutputDesc(node_->outputs.IndexOf(name));
}

graphStatus Operator::UpdateInputDesc(uint32_t index, const TensorDesc& desc) {
  return node_->inputs.Update(index, desc);
}

graphStatus Operator::UpdateOutputDesc(uint32_t index, const TensorDesc& desc) {
  return node_->outputs.Update(index, desc);
}

graphStatus Operator::UpdateInputDesc(const std::string& name, const TensorDesc& desc) {
  return UpdateInputDesc(node_->inputs.IndexOf(name), desc);
}

graphStatus Operator::UpdateOutputDesc(const std::string& name, const TensorDesc& desc) {
  return UpdateOutputDesc(node_->outputs.IndexOf(name), desc);
}

Operator& Operator::SetInput(const std::string& name, const Operator& source) {
  const uint32_t index = node_->inputs.IndexOf(name);
  if (UpdateInputDesc(index, source.GetOutputDesc(0)) == GRAPH_SUCCESS)
    node_->sources[index] = source;
  return *this;
}

graphStatus Operator::GetInputConstData(uint32_t index, Tensor& data) const {
  const auto source = node_->sources.find(index);
  if (source == node_->sources.end()) return GRAPH_FAILED;
  const std::string type = source->second.GetOpType();
  if (type != "Const" && type != "Constant") return GRAPH_FAILED;
  return source->second.GetAttr("value", data);
}

#define OPCOV_ATTRIBUTE(Kind, label, ...)                                         \
  Operator& Operator::SetAttr(const std::string& name, const Op##Kind& value) {   \
    node_->attributeTypes[name] = label;                                          \
    node_->attributes[name] = value;                                              \
    return *this;                                                                 \
  }                                                                               \
  graphStatus Operator::GetAttr(const std::string& name, Op##Kind& value) const { \
    const auto* found = std::any_cast<Op##Kind>(&node_->attributes[name]);        \
    if (found != nullptr) value = *found;                                         \
    return found != nullptr ? GRAPH_SUCCESS : GRAPH_FAILED;                       \
  }
OPCOV_GRAPH_ATTRIBUTES(OPCOV_ATTRIBUTE)
#undef OPCOV_ATTRIBUTE

Operator& Operator::SetAttr(const std::string& name, int32_t value) {
  return SetAttr(name, OpInt{value});
}

Operator& Operator::SetAttr(const std::string& name, uint32_t value) {
  return SetAttr(name, OpInt{value});
}

Operator& Operator::SetAttr(const std::string& name, const char* value) {
  return SetAttr(name, OpString(value));
}

Operator& Operator::SetAttr(const std::string& name, const std::vector<int32_t>& values) {
  return SetAttr(name, OpListInt(values.begin(), values.end()));
}

Operator& Operator::SetAttr(const std::string& name, std::initializer_list<int64_t> values) {
  return SetAttr(name, OpListInt(values));
}

std::map<std::string, std::string> Operator::GetAllAttrNamesAndTypes() const {
  return node_->attributeTypes;
}

}  // namespace ge
