// A tensor as shape inference and tiling see it.
#pragma once

#include <memory>

#include "exe_graph/runtime/shape.h"
#include "graph/types.h"

namespace gert {

using TensorAddress = void*;
enum TensorPlacement : int32_t {
  kOnDeviceHbm,
  kOnHost,
  kFollowing,
  kOnDeviceP2p,
  kTensorPlacementEnd
};

struct TensorPlacementUtils {
  static bool IsOnHost(TensorPlacement place) { return place == kOnHost || place == kFollowing; }
  static bool IsOnDevice(TensorPlacement place) {
    return place == kOnDeviceHbm || place == kOnDeviceP2p;
  }
};

// Only graph compilation pads a shape with axes, so this is always the rule that adds none.
struct ExpandDimsType {};

class StorageFormat {
 public:
  StorageFormat() = default;
  StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType&)
      : origin_(origin), storage_(storage) {}

  ge::Format GetOriginFormat() const { return origin_; }
  ge::Format GetStorageFormat() const { return storage_; }
  ExpandDimsType GetExpandDimsType() const { return {}; }
  void SetOriginFormat(ge::Format format) { origin_ = format; }
  void SetStorageFormat(ge::Format format) { storage_ = format; }

  bool operator==(const StorageFormat& other) const {
    return origin_ == other.origin_ && storage_ == other.storage_;
  }
  bool operator!=(const StorageFormat& other) const { return !(*this == other); }

 private:
  ge::Format origin_ = ge::FORMAT_ND;
  ge::Format storage_ = ge::FORMAT_ND;
};

class CompileTimeTensorDesc {
 public:
  CompileTimeTensorDesc() = default;
  CompileTimeTensorDesc(ge::DataType type, const StorageFormat& format)
      : type_(type), format_(format) {}

  ge::DataType GetDataType() const { return type_; }
  const StorageFormat& GetFormat() const { return format_; }
  StorageFormat& MutableFormat() { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
  ExpandDimsType GetExpandDimsType() const { return {}; }
  void SetDataType(ge::DataType type) { type_ = type; }
  void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }
  void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }

 private:
  ge::DataType type_ = ge::DT_UNDEFINED;
  StorageFormat format_;
};

// Memory that someone else owns.
class TensorData {
 public:
  explicit TensorData(void* address = nullptr, std::nullptr_t /*manager*/ = nullptr,
                      size_t size = 0, TensorPlacement placement = kTensorPlacementEnd)
      : address_(address), size_(size), placement_(placement) {}

  void* GetAddr() const { return address_; }
  size_t GetSize() const { return size_; }
  TensorPlacement GetPlacement() const { return placement_; }
  ge::graphStatus SetAddr(const void* address, std::nullptr_t /*manager*/) {
    address_ = const_cast<void*>(address);
    return ge::GRAPH_SUCCESS;
  }
  void SetSize(size_t size) { size_ = size; }
  void SetPlacement(TensorPlacement placement) { placement_ = placement; }

 private:
  void* address_;
  size_t size_;
  TensorPlacement placement_;
};

// A tensor begins with its shape, because unit tests pass a StorageShape in the place of one.
struct ShapeFirst {
  StorageShape shape_;
};

class Tensor : ShapeFirst, public CompileTimeTensorDesc {
 public:
  Tensor() = default;
  Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType type);
  Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement,
         ge::DataType type, void* address, std::nullptr_t /*manager*/ = nullptr);

  // A block that holds a tensor and then its data. `total` receives the size of both.
  static std::unique_ptr<uint8_t[]> CreateFollowing(ge::DataType type, size_t bytes, size_t& total);
  static std::unique_ptr<uint8_t[]> CreateFollowing(int64_t elements, ge::DataType type,
                                                    size_t& total) {
    return CreateFollowing(type, ge::GetSizeInBytes(elements, type), total);
  }

  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }

  template <typename T>
  const T* GetData() const {
    return static_cast<const T*>(GetAddr());
  }
  template <typename T>
  T* GetData() {
    return static_cast<T*>(GetAddr());
  }
  // The data of a kFollowing tensor lies right behind it.
  __attribute__((pure)) const void* GetAddr() const noexcept;
  void* GetAddr() { return const_cast<void*>(static_cast<const Tensor*>(this)->GetAddr()); }
  size_t GetSize() const { return data_.GetSize(); }
  TensorPlacement GetPlacement() const { return data_.GetPlacement(); }
  const TensorData& GetTensorData() const { return data_; }
  TensorData& MutableTensorData() { return data_; }
  void SetData(const TensorData& data) { data_ = data; }
  void SetSize(size_t size) { data_.SetSize(size); }
  void SetPlacement(TensorPlacement placement) { data_.SetPlacement(placement); }

  // A view is what metadef keeps in a TensorV2. The other tensors have no strides to ask for.
  void SetView(const Stride& stride, int64_t offset) {
    isView_ = true;
    stride_ = stride;
    offset_ = offset;
  }
  bool IsView() const { return isView_; }
  const Stride& GetStride() const { return stride_; }
  int64_t GetOffset() const { return offset_; }

 private:
  // ops-nn's tests read the placement of such a shape too, from whatever lies behind it. So it is
  // as far behind as in metadef, where the next shape's unused dimensions are.
  uint8_t gap_[56] = {};
  TensorData data_;
  bool isView_ = false;
  Stride stride_;
  int64_t offset_ = 0;
};

struct TensorV2 : Tensor {
  TensorV2(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement,
           ge::DataType type, void* address, std::nullptr_t /*manager*/ = nullptr,
           const Stride& stride = {}, int64_t offset = 0)
      : Tensor(shape, format, placement, type, address) {
    SetView(stride, offset);
  }

  Stride& MutableStride() { return const_cast<Stride&>(GetStride()); }
  void SetOffset(int64_t offset) { SetView(GetStride(), offset); }
};

}  // namespace gert
