// Arrays of numbers, and lists of tensors or scalars.
#include "opdev/common_types.h"

namespace {

// This library is built without sanitizers, but AddressSanitizer watches every call of memcpy.
void ShowReadToSanitizer(const void* element, size_t size) {
  static void* (*const volatile copy)(void*, const void*, size_t) = std::memcpy;
  uint64_t unused;
  copy(&unused, element, size);
}

template <typename T>
std::string ElementText(T element) {
  if constexpr (std::is_pointer_v<T>) {
    return ::ToString(element).GetString();
  } else {
    return std::to_string(element);
  }
}

}  // namespace

template <typename T>
aclArray<T>::aclArray(const T* values, uint64_t size) {
  if (values == nullptr || size == 0) return;
  values_ = new T[size];
  size_ = size;
  std::memcpy(values_, values, size * sizeof(T));
}

template <typename T>
aclArray<T>::~aclArray() {
  delete[] values_;
}

template <typename T>
T& aclArray<T>::operator[](uint64_t index) {
  if (index >= size_) ShowReadToSanitizer(values_ + index, sizeof(T));
  return values_[index];
}

template <typename T>
const T& aclArray<T>::operator[](uint64_t index) const {
  return const_cast<aclArray&>(*this)[index];
}

template <typename T>
uint64_t aclArray<T>::Size() const {
  return size_;
}

template <typename T>
const T* aclArray<T>::GetData() const {
  return values_;
}

template <typename T>
ge::AscendString aclArray<T>::ToString() const {
  std::string text;
  for (uint64_t i = 0; i < size_; ++i) text += (i == 0 ? "" : ", ") + ElementText(values_[i]);
  return ge::AscendString(("[" + text + "]").c_str());
}

template class aclArray<int64_t>;
template class aclArray<float>;
template class aclArray<bool>;
template class aclArray<aclTensor*>;
template class aclArray<aclScalar*>;
