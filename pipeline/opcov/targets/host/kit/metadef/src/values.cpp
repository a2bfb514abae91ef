// Shapes, tensors and buffers.
#include <new>

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tiling_data.h"
#include "register/tilingdata_base.h"

namespace gert {
namespace {

// A zeroed block for a header and `count` elements, or null if it cannot be had.
std::unique_ptr<uint8_t[]> NewBlock(size_t header, size_t count, size_t elementSize) {
  size_t bytes;
  if (ge::MulOverflow(count, elementSize, bytes) || ge::AddOverflow(bytes, header, bytes)) {
    return nullptr;
  }
  return std::unique_ptr<uint8_t[]>(new (std::nothrow) uint8_t[bytes]());
}

}  // namespace

Shape::Shape(std::initializer_list<int64_t> dims) noexcept {
  if (dims.size() > kMaxDimNum) return;
  for (int64_t length : dims) AppendDim(length);
}

Shape::Shape(const Shape& other) noexcept { *this = other; }

int64_t Shape::GetShapeSize() const noexcept {
  int64_t size = 1;
  for (size_t axis = 0; axis < rank_; ++axis) {
    if (ge::MulOverflow(size, dims_[axis], size)) return kInvalidDimValue;
  }
  return size;
}

Tensor::Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType type)
    : ShapeFirst{shape}, CompileTimeTensorDesc(type, format) {}

Tensor::Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement,
               ge::DataType type, void* address, std::nullptr_t)
    : Tensor(shape, format, type) {
  data_ = TensorData(address, nullptr, ge::GetSizeInBytes(GetShapeSize(), type), placement);
}

std::unique_ptr<uint8_t[]> Tensor::CreateFollowing(ge::DataType type, size_t bytes, size_t& total) {
  auto block = NewBlock(sizeof(Tensor), bytes, 1);
  if (block == nullptr) return block;
  total = sizeof(Tensor) + bytes;
  (new (block.get()) Tensor({}, {}, type))
      ->SetData(TensorData(nullptr, nullptr, bytes, kFollowing));
  return block;
}

const void* Tensor::GetAddr() const noexcept {
  return GetPlacement() == kFollowing ? this + 1 : data_.GetAddr();
}

std::unique_ptr<uint8_t[]> ContinuousVector::Allocate(size_t capacity, size_t elementSize) {
  auto block = NewBlock(sizeof(ContinuousVector), capacity, elementSize);
  if (block != nullptr) (new (block.get()) ContinuousVector)->Init(capacity);
  return block;
}

size_t RuntimeAttrs::GetAttrNum() const { return starts.size(); }

const void* RuntimeAttrs::At(size_t index) const {
  return index < starts.size() ? &words[starts[index]] : nullptr;
}

std::unique_ptr<uint8_t[]> TilingData::CreateCap(size_t capacity) {
  auto block = NewBlock(sizeof(TilingData), capacity, 1);
  if (block != nullptr) (new (block.get()) TilingData)->Init(capacity, &block[sizeof(TilingData)]);
  return block;
}

void* TilingData::Expand(size_t bytes) noexcept {
  if (size_ > capacity_ || bytes > capacity_ - size_) return nullptr;
  size_ += bytes;
  return static_cast<uint8_t*>(data_) + size_ - bytes;
}

ge::graphStatus TilingData::AppendBytes(const void* values, size_t size, size_t count) noexcept {
  if (ge::MulOverflow(size, count, size)) return ge::GRAPH_MUL_OVERFLOW;
  void* room = Expand(size);
  if (room == nullptr) return ge::GRAPH_ADD_OVERFLOW;
  std::memcpy(room, values, size);
  return ge::GRAPH_SUCCESS;
}

}  // namespace gert

namespace optiling {

size_t TilingDef::GetDataSize() const { return (size_ + 7) / 8 * 8; }

size_t TilingDef::AddRecord(TilingDef& record) {
  record.offsetInParent_ = AddField(8, record.GetDataSize() / 8);
  record.nextSibling_ = firstChild_;
  firstChild_ = &record;
  return record.offsetInParent_;
}

void TilingDef::Allocate() {
  SetDataPtr(new uint8_t[GetDataSize()]());
  owner_ = true;
}

void TilingDef::SetDataPtr(void* bytes) {
  if (owner_) delete[] bytes_;
  owner_ = false;
  bytes_ = static_cast<uint8_t*>(bytes);
  for (TilingDef* child = firstChild_; child != nullptr; child = child->nextSibling_) {
    child->SetDataPtr(bytes_ + child->offsetInParent_);
  }
}

void TilingDef::SaveToBuffer(void* buffer, size_t capacity) {
  if (owner_) memcpy_s(buffer, capacity, bytes_, GetDataSize());
}

}  // namespace optiling
