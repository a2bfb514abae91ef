#include "log/log.h"

namespace Ops::Base {

std::string GetOpInfo(const gert::ComputeNodeInfo* node) {
  return node != nullptr ? node->name : "nil";
}

std::string GetOpInfo(const gert::KernelContext* context) {
  return context != nullptr ? context->GetNodeName() : "nil";
}

void RecordFields(const std::vector<const char*>& labels, const std::vector<const char*>& values) {
  for (size_t index = 0; index < std::min(labels.size(), values.size()); ++index) {
    opcov::host::RecordError(labels[index], "%s", GetOpInfo(values[index]));
  }
}

std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }

std::string ToString(const gert::Shape& shape) {
  std::string text;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    text += (axis == 0 ? "" : ", ") + std::to_string(shape.GetDim(axis));
  }
  return "[" + text + "]";
}

std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::string text;
  for (const gert::Shape* shape : shapes) text += (text.empty() ? "" : ", ") + ToString(*shape);
  return "[" + text + "]";
}

}  // namespace Ops::Base
