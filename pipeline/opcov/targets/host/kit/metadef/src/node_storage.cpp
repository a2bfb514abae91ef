#include "opcov/node_storage.h"

namespace opcov::host {
namespace {

// Lays an attribute out as metadef does, padded with zeros to whole words.
struct AttrWriter {
  void Bytes(const void* bytes, size_t size) {
    const size_t start = words.size();
    words.resize(start + (size + 7) / 8);
    if (size != 0) std::memcpy(&words[start], bytes, size);
  }
  void List(size_t count, const void* elements, size_t size) {
    gert::ContinuousVector header;
    header.Init(count);
    header.SetSize(count);
    Bytes(&header, sizeof header);
    Bytes(elements, size);
  }

  template <typename Number>
  void operator()(Number value) {
    Bytes(&value, sizeof value);
  }
  void operator()(const std::string& text) { Bytes(text.c_str(), text.size() + 1); }
  template <typename Number>
  void operator()(const std::vector<Number>& values) {
    List(values.size(), values.data(), values.size() * sizeof(Number));
  }
  void operator()(const std::vector<bool>& flags) {
    (*this)(std::vector<uint8_t>(flags.begin(), flags.end()));
  }
  void operator()(const std::vector<std::string>& texts) {
    std::string joined;
    for (const std::string& text : texts) joined.append(text).push_back('\0');
    List(texts.size(), joined.data(), joined.size());
  }
  void operator()(const std::vector<std::vector<int64_t>>& lists) {
    const size_t start = words.size();
    (*this)(std::vector<size_t>(lists.size()));
    size_t distance = words.size() - lists.size();
    for (const auto& list : lists) {
      words[distance++] = (words.size() - start) * sizeof(uint64_t);
      (*this)(list);
    }
  }

  std::vector<uint64_t>& words;
};

template <typename T>
gert::ComputeNodeInfo::Items<T> ItemsOf(const std::vector<T>& values) {
  return {values.data(), values.size()};
}

}  // namespace

void NodeStorage::Side::Declare(size_t tensorCount) {
  const size_t start = declared.empty() ? 0 : declared.back().start + declared.back().count;
  declared.push_back({start, tensorCount});
  descs.resize(start + tensorCount);
}

void NodeStorage::Side::Describe(size_t index, const gert::CompileTimeTensorDesc& desc) {
  if (index < descs.size()) descs[index] = desc;
}

void NodeStorage::Side::Assign(const std::vector<gert::Tensor*>& given) {
  tensors.assign(given.begin(), given.end());
  for (size_t index = 0; index < given.size(); ++index) Describe(index, *given[index]);
}

void NodeStorage::AppendAttr(const AttrValue& value) {
  attrs.starts.push_back(attrs.words.size());
  std::visit(AttrWriter{attrs.words}, value);
}

gert::KernelContext NodeStorage::Common(bool withOutputs) {
  node = {type.c_str(),
          name.c_str(),
          ItemsOf(inputs.declared),
          ItemsOf(outputs.declared),
          ItemsOf(inputs.descs),
          ItemsOf(outputs.descs),
          &attrs};
  slots_.clear();
  for (const gert::Tensor* tensor : inputs.tensors) slots_.push_back({{tensor}});
  if (withOutputs) {
    for (const gert::Tensor* tensor : outputs.tensors) slots_.push_back({{tensor}});
  }
  return {{slots_.size(), {slots_.data()}},
          &node,
          &platform,
          &compileInfo,
          json.c_str(),
          &result,
          deterministic,
          deterministicLevel};
}

gert::TilingContext* NodeStorage::ForTiling() {
  return &context_.emplace<gert::TilingContext>(gert::TilingContext{{Common(true)}});
}

gert::TilingParseContext* NodeStorage::ForParsing() {
  return &context_.emplace<gert::TilingParseContext>(gert::TilingParseContext{{Common(false)}});
}

gert::InferShapeContext* NodeStorage::ForShapes() {
  outputShapes.resize(outputs.descs.size());
  return &context_.emplace<gert::InferShapeContext>(
      gert::InferShapeContext{Common(false), outputShapes.data()});
}

gert::InferShapeRangeContext* NodeStorage::ForRanges() {
  shapeRanges_.clear();
  for (gert::TensorRange& input : inputRanges) {
    shapeRanges_.emplace_back(&input.GetMin()->MutableOriginShape(),
                              &input.GetMax()->MutableOriginShape());
  }
  outputShapes.resize(2 * outputs.descs.size());
  for (size_t index = 0; index < outputShapes.size(); index += 2) {
    shapeRanges_.emplace_back(&outputShapes[index], &outputShapes[index + 1]);
  }
  auto* ranges = shapeRanges_.data();
  return &context_.emplace<gert::InferShapeRangeContext>(
      gert::InferShapeRangeContext{Common(false),
                                   {ranges, inputRanges.size()},
                                   ItemsOf(inputRanges),
                                   ranges + inputRanges.size()});
}

gert::InferDataTypeContext* NodeStorage::ForTypes() {
  outputTypes.assign(outputs.descs.size(), ge::DT_MAX);
  return &context_.emplace<gert::InferDataTypeContext>(
      gert::InferDataTypeContext{Common(false), outputTypes.data()});
}

}  // namespace opcov::host
