// Tensors in the unified buffer and in global memory.
#pragma once

#include "opcov/ascendc/language.h"

namespace opcov::aicore {

void LoadScalar(const char* call, void* value, const void* at, size_t bytes, const void* tensor);
void StoreScalar(const char* call, void* at, const void* value, size_t bytes, const void* tensor);

template <typename T>
constexpr int64_t ByteOffset(int64_t index) {
  return std::is_same_v<T, Int4> ? index / 2 : index * int64_t{sizeof(T)};
}

template <typename T>
T* Advance(const void* at, int64_t index) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(at) + ByteOffset<T>(index));
}

// A LocalTensor without its type.
struct LocalView {
  char* at = nullptr;
  uint32_t bytes = 0;
  AscendC::TPosition position = AscendC::TPosition::VECCALC;
  int buffer = -1;  // Its number among the queues' buffers.
};

// An operator on whole tensors, which runs when it is assigned to one.
template <typename Work>
struct Deferred : Work {};
template <typename Work>
Deferred(Work) -> Deferred<Work>;

// A tag stays with a queue's buffer.
void SetTag(const LocalView& tensor, int32_t tag);
int32_t TagOf(const LocalView& tensor);

}  // namespace opcov::aicore

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0 };

struct ShapeInfo {
  ShapeInfo() {}
  ShapeInfo(uint8_t rank, const uint32_t sizes[], uint8_t originalRank, const uint32_t original[],
            DataFormat format)
      : shapeDim(rank), originalShapeDim(originalRank), dataFormat(format) {
    for (int i = 0; i < rank && i < 8; ++i) shape[i] = sizes[i];
    for (int i = 0; i < originalRank && i < 8; ++i) originalShape[i] = original[i];
  }
  ShapeInfo(uint8_t rank, const uint32_t sizes[], DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, sizes, rank, sizes, format) {}
  uint8_t shapeDim, originalShapeDim;
  uint32_t shape[8], originalShape[8];
  DataFormat dataFormat;
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
  uint64_t size = 1;
  for (int i = 0; i < info.shapeDim; ++i) size *= info.shape[i];
  return size;
}

template <typename T>
using PrimT = T;
using TTagType = int32_t;

template <typename T>
class LocalTensor {
 public:
  using PrimType = T;

  LocalTensor() {}
  explicit LocalTensor(const opcov::aicore::LocalView& view) : view_(view) {}
  LocalTensor(TPosition position, uint32_t address, uint32_t count)
      : view_{opcov::aicore::UnifiedBuffer(address), uint32_t(opcov::aicore::ByteOffset<T>(count)),
              position} {}

  template <typename Work>
  void operator=(const opcov::aicore::Deferred<Work>& work) {
    work(*this);
  }

  T GetValue(uint32_t index) const {
    T value;
    opcov::aicore::LoadScalar(__func__, &value, At(index), sizeof(T), nullptr);
    return value;
  }
  template <typename S>
  void SetValue(uint32_t index, const S value) const {
    const T element = static_cast<T>(value);
    opcov::aicore::StoreScalar(__func__, At(index), &element, sizeof(T), nullptr);
  }
  T& operator()(uint32_t index) const {
    opcov::aicore::Lend(At(index));
    return *At(index);
  }
  LocalTensor operator[](uint32_t index) const {
    LocalTensor part = *this;
    part.view_.at = reinterpret_cast<char*>(At(index));
    part.view_.bytes -= opcov::aicore::ByteOffset<T>(index);
    return part;
  }
  template <typename U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(view_);
  }

  uint64_t GetPhyAddr(uint32_t index = 0) const { return reinterpret_cast<uint64_t>(At(index)); }
  int32_t GetPosition() const { return int32_t(view_.position); }
  uint32_t GetSize() const { return uint64_t{view_.bytes} * 2 / opcov::aicore::ByteOffset<T>(2); }
  void SetSize(uint32_t count) { view_.bytes = opcov::aicore::ByteOffset<T>(count); }
  void SetBufferLen(uint32_t bytes) { view_.bytes = bytes; }
  uint32_t GetLength() const { return view_.bytes; }
  template <typename S>
  void SetAddrWithOffset(LocalTensor<S>& src, uint32_t offset) {
    view_ = src[offset].view_;
  }
  void SetUserTag(TTagType tag) { opcov::aicore::SetTag(view_, tag); }
  TTagType GetUserTag() const { return opcov::aicore::TagOf(view_); }
  void SetShapeInfo(const ShapeInfo& info) { shapeInfo_ = info; }
  ShapeInfo GetShapeInfo() const { return shapeInfo_; }

  opcov::aicore::LocalView view_;
  ShapeInfo shapeInfo_;

 private:
  // A device adds in 32 bits, so an index that wrapped below zero steps back.
  T* At(uint32_t index) const { return opcov::aicore::Advance<T>(view_.at, int32_t(index)); }
};

enum class CacheMode { CACHE_MODE_DISABLE = 0, CACHE_MODE_NORMAL = 1, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

template <typename T>
class GlobalTensor {
 public:
  using PrimType = T;

  GlobalTensor() {}

  void SetGlobalBuffer(T* buffer, uint64_t count = 0) {
    at_ = tensor_ = buffer;
    count_ = count;
  }
  T GetValue(uint64_t index) const {
    T value;
    opcov::aicore::LoadScalar(__func__, &value, GetPhyAddr(index), sizeof(T), tensor_);
    return value;
  }
  void SetValue(uint64_t index, T value) {
    opcov::aicore::StoreScalar(__func__, GetPhyAddr(index), &value, sizeof(T), tensor_);
  }
  T& operator()(uint64_t index) const {
    opcov::aicore::Lend(GetPhyAddr(index));
    return *GetPhyAddr(index);
  }
  GlobalTensor operator[](uint64_t index) const {
    GlobalTensor part = *this;
    part.at_ = GetPhyAddr(index);
    part.count_ -= index;
    return part;
  }

  const T* GetPhyAddr() const { return at_; }
  T* GetPhyAddr(uint64_t index) const { return opcov::aicore::Advance<T>(at_, index); }
  uint64_t GetSize() const { return count_; }
  template <typename U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> other;
    other.SetGlobalBuffer(reinterpret_cast<U*>(tensor_), count_ * sizeof(T) / sizeof(U));
    other.at_ = reinterpret_cast<U*>(at_);
    return other;
  }
  void SetShapeInfo(const ShapeInfo& info) { shapeInfo_ = info; }
  ShapeInfo GetShapeInfo() const { return shapeInfo_; }
  // The L2 cache changes only speed.
  template <CacheRwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode) {}

  T* at_ = nullptr;
  T* tensor_ = nullptr;  // As it was set, before any offset.
  uint64_t count_ = 0;
  ShapeInfo shapeInfo_;
};

// Hands out the unified buffer from its start, for kernels with no TPipe.
template <Hardware hardware = Hardware::UB>
class LocalMemAllocator {
 public:
  uint32_t GetCurAddr() const { return next_; }
  template <TPosition position, typename T>
  LocalTensor<T> Alloc(uint32_t count) {
    if (hardware != Hardware::UB) opcov::aicore::Lack("the Cube unit");
    const LocalTensor<T> tensor(position, next_, count);
    next_ += tensor.view_.bytes;
    return tensor;
  }
  template <TPosition position, typename T, uint32_t count>
  LocalTensor<T> Alloc() {
    return Alloc<position, T>(count);
  }
  template <typename T>
  LocalTensor<T> Alloc(uint32_t count) {
    return Alloc<TPosition::VECCALC, T>(count);
  }
  template <typename T, uint32_t count>
  LocalTensor<T> Alloc() {
    return Alloc<T>(count);
  }

 private:
  uint32_t next_ = 0;
};

}  // namespace AscendC
