// ---- Arguments on the device ----

// Ends a case for a reason that is not the operator's.
void Require(int status, const char* step) {
  if (status != 0) throw std::runtime_error(step + (" returned " + std::to_string(status)));
}

template <typename Handle>
Handle* Created(Handle* handle) {
  if (!handle) throw std::runtime_error("the runtime would not create an argument");
  return handle;
}

// Starts out filled with the sentinel.
class DeviceMemory {
 public:
  explicit DeviceMemory(size_t size) : size_(size) {
    const size_t allocated = std::max<size_t>(size, 32);
    void* address = nullptr;
    Require(aclrtMalloc(&address, allocated, ACL_MEM_MALLOC_HUGE_FIRST), "aclrtMalloc");
    memory_.reset(address);
    Require(aclrtMemset(address, allocated, kSentinel, allocated), "aclrtMemset");
  }

  void* address() const { return memory_.get(); }

  void Upload(const unsigned char* source) {
    if (size_ == 0) return;
    Require(aclrtMemcpy(address(), size_, source, size_, ACL_MEMCPY_HOST_TO_DEVICE), "aclrtMemcpy");
  }

  void Download(unsigned char* target) const {
    if (size_ == 0) return;
    Require(aclrtMemcpy(target, size_, address(), size_, ACL_MEMCPY_DEVICE_TO_HOST), "aclrtMemcpy");
  }

 private:
  size_t size_;
  std::unique_ptr<void, decltype(&aclrtFree)> memory_{nullptr, aclrtFree};
};

// A view into device memory. One that will not be launched gets an address and no data.
class DeviceTensor {
 public:
  DeviceTensor(const Argument& given, bool with_data)
      : given_(given),
        strides_(given.strides.empty() ? ContiguousStrides(given.shape) : given.strides),
        dense_(!given.offset && given.storage.empty() &&
               strides_ == ContiguousStrides(given.shape)),
        storage_(dense_                  ? given.shape
                 : given.storage.empty() ? Shape{Span()}
                                         : given.storage),
        element_(kSizeOf[DTypeOf(given.type)]),
        size_(with_data ? Count(storage_) * element_ : 0),
        memory_(size_) {}

  aclTensor* Create() const {
    return created_ = harness::Created(aclCreateTensor(
               given_.shape.data(), given_.shape.size(), static_cast<aclDataType>(given_.type),
               strides_.data(), given_.offset, static_cast<aclFormat>(given_.format),
               storage_.data(), storage_.size(), memory_.address()));
  }

  // A kernel that decides its output's shape may have found nothing to write.
  bool BecameEmpty() const {
    int64_t* sizes = nullptr;
    uint64_t rank = 0;
    if (aclGetViewShape(created_, &sizes, &rank) != 0) return false;
    const bool empty = Count(Shape(sizes, sizes + rank)) == 0;
    delete[] sizes;
    return empty && Count(given_.shape) > 0;
  }

  // Where elements share their storage, `tensor` is left with what was really stored.
  void Upload(Tensor& tensor) {
    if (dense_) return memory_.Upload(tensor.data());
    Bytes storage(size_, kSentinel);
    ForEach(tensor, storage, [&](void* own, void* stored) { std::memcpy(stored, own, element_); });
    ForEach(tensor, storage, [&](void* own, void* stored) { std::memcpy(own, stored, element_); });
    memory_.Upload(storage.data());
  }

  // Returns whether the storage around the view is untouched.
  bool Download(Tensor& tensor) const {
    if (dense_) {
      memory_.Download(tensor.data());
      return true;
    }
    Bytes storage(size_);
    memory_.Download(storage.data());
    ForEach(tensor, storage, [&](void* own, void* stored) {
      std::memcpy(own, stored, element_);
      std::memset(stored, kSentinel, element_);
    });
    return IsAll(storage, kSentinel);
  }

 private:
  int64_t Span() const {
    if (Count(given_.shape) == 0) return given_.offset;
    uint64_t last = given_.offset;
    for (size_t axis = 0; axis < strides_.size(); ++axis) {
      last += (given_.shape[axis] - uint64_t{1}) * strides_[axis];
    }
    return last + 1;
  }

  template <typename Visit>
  void ForEach(Tensor& tensor, Bytes& storage, Visit visit) const {
    Cursor cursor(given_.shape, strides_, given_.offset);
    for (int64_t index = 0; index < tensor.count; ++index) {
      visit(tensor.data() + index * element_, storage.data() + cursor.Next() * element_);
    }
  }

  const Argument& given_;
  const Shape strides_;
  const bool dense_;
  const Shape storage_;
  const size_t element_, size_;
  DeviceMemory memory_;
  mutable aclTensor* created_ = nullptr;
};
