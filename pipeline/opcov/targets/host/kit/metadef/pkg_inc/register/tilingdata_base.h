// Macros that declare the record a tiling function hands to its kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <vector>

#include "graph/types.h"
#include "securec.h"

namespace optiling {

class TilingDef {
 public:
  TilingDef() = default;
  // As in the toolkit, a copy writes into the same buffer.
  TilingDef(const TilingDef& other) : bytes_(other.bytes_), size_(other.size_) {}
  ~TilingDef() {
    if (owner_ && bytes_ != nullptr) delete[] bytes_;
  }

  void SaveToBuffer(void* buffer, size_t capacity);
  size_t GetDataSize() const;
  // Makes the setters write straight into `bytes`, so that saving has nothing left to do.
  void SetDataPtr(void* bytes);

 protected:
  // Each returns the offset of the new field.
  size_t AddField(size_t size, size_t count = 1) {
    const size_t offset = (size_ + size - 1) / size * size;
    size_ = offset + size * count;
    return offset;
  }
  size_t AddRecord(TilingDef& record);

  // Gives this record a buffer, and its nested records their parts of it.
  void Allocate();

  uint8_t* bytes_ = nullptr;

 private:
  size_t size_ = 0;
  size_t offsetInParent_ = 0;
  TilingDef* firstChild_ = nullptr;
  TilingDef* nextSibling_ = nullptr;
  bool owner_ = false;
  // Some tilings subtract sizeof(Record) from their buffer, so every part has the toolkit's size.
  char padding_[175];
};

// Leaves a record's declaration in the object file, as plain data, for kernels/tiling_data.py.
struct TilingNote {
  char mark[16];
  uint64_t order, count;
  char words[224];
};

}  // namespace optiling

#define OPCOV_TILING_NOTE(variable, words, count)                       \
  __attribute__((used)) static constexpr optiling::TilingNote variable{ \
      "opcov tiling", __COUNTER__, static_cast<uint64_t>(count), words};

#define BEGIN_TILING_DATA_DEF(Name)                    \
  class Name : public optiling::TilingDef {            \
    OPCOV_TILING_NOTE(recordNote_, "record " #Name, 0) \
                                                       \
   public:                                             \
    __attribute__((noinline)) Name() { Allocate(); }   \
    explicit Name(void* bytes) {                       \
      if (bytes != nullptr) SetDataPtr(bytes);         \
    }

#define TILING_DATA_FIELD_DEF(Type, name)                     \
 public:                                                      \
  void set_##name(Type value) {                               \
    name##_ = value;                                          \
    *reinterpret_cast<Type*>(bytes_ + name##Offset_) = value; \
  }                                                           \
  Type get_##name() const { return name##_; }                 \
                                                              \
 private:                                                     \
  OPCOV_TILING_NOTE(name##Note_, "field " #name " " #Type, 0) \
  Type name##_ = 0;                                           \
  size_t name##Offset_ = AddField(sizeof(Type));              \
  char name##Padding_[16];

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                             \
 public:                                                                         \
  void set_##name(const Type* values) {                                          \
    std::memmove(get_##name(), values, sizeof(Type) * (count));                  \
  }                                                                              \
  Type* get_##name() { return reinterpret_cast<Type*>(bytes_ + name##Offset_); } \
                                                                                 \
 private:                                                                        \
  OPCOV_TILING_NOTE(name##Note_, "array " #name " " #Type, count)                \
  size_t name##Offset_ = AddField(sizeof(Type), count);                          \
  char name##Padding_[24];

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name)               \
 public:                                                       \
  Type name{nullptr};                                          \
                                                               \
 private:                                                      \
  OPCOV_TILING_NOTE(name##Note_, "nested " #name " " #Type, 0) \
  size_t name##Offset_ = AddRecord(name);                      \
  char name##Padding_[16];

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define REGISTER_TILING_DATA_CLASS(type, Name) \
  OPCOV_TILING_NOTE(opcovRegistered##type##Name, "register " #type " " #Name, 0)
