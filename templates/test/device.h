// ---- Arguments on the device ----

constexpr aclDataType kAclTypeOf[] = {ACL_FLOAT,     ACL_FLOAT16,    ACL_BF16,  ACL_DOUBLE,
                                      ACL_COMPLEX64, ACL_COMPLEX128, ACL_INT8,  ACL_INT16,
                                      ACL_INT32,     ACL_INT64,      ACL_UINT8, ACL_UINT16,
                                      ACL_UINT32,    ACL_UINT64,     ACL_BOOL};

// Ends a case for a reason that is not the operator's.
void Require(int status, const char* step) {
  if (status != 0) throw std::runtime_error(step + (" returned " + std::to_string(status)));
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
  DeviceTensor(const Argument& argument, bool with_data)
      : shape_(argument.shape),
        strides_(argument.strides.size() ? Shape(argument.strides) : ContiguousStrides(shape_)),
        offset_(argument.offset),
        length_(argument.storage ? argument.storage : Span()),
        element_(kSizeOf[argument.dtype]),
        dense_(offset_ == 0 && !argument.storage && strides_ == ContiguousStrides(shape_)),
        memory_(with_data ? length_ * element_ : 0) {
    const Shape storage = dense_ ? shape_ : Shape{length_};
    handle_.reset(aclCreateTensor(shape_.data(), shape_.size(), kAclTypeOf[argument.dtype],
                                  strides_.data(), offset_, static_cast<aclFormat>(argument.format),
                                  storage.data(), storage.size(), memory_.address()));
    if (!handle_) throw std::runtime_error("aclCreateTensor returned null");
  }

  aclTensor* handle() const { return handle_.get(); }

  // Where elements share their storage, `tensor` is left with what was really stored.
  void Upload(Tensor& tensor) {
    if (dense_) return memory_.Upload(tensor.data());
    Bytes storage(length_ * element_, kSentinel);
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
    Bytes storage(length_ * element_);
    memory_.Download(storage.data());
    ForEach(tensor, storage, [&](void* own, void* stored) {
      std::memcpy(own, stored, element_);
      std::memset(stored, kSentinel, element_);
    });
    return IsAll(storage, kSentinel);
  }

 private:
  int64_t Span() const {
    if (Count(shape_) == 0) return offset_;
    int64_t last = offset_;
    for (size_t axis = 0; axis < shape_.size(); ++axis) last += (shape_[axis] - 1) * strides_[axis];
    return last + 1;
  }

  template <typename Visit>
  void ForEach(Tensor& tensor, Bytes& storage, Visit visit) const {
    Cursor cursor(shape_, strides_, offset_);
    for (int64_t index = 0; index < tensor.count; ++index) {
      visit(tensor.data() + index * element_, storage.data() + cursor.Next() * element_);
    }
  }

  Shape shape_, strides_;
  int64_t offset_, length_;
  size_t element_;
  bool dense_;
  DeviceMemory memory_;
  std::unique_ptr<aclTensor, decltype(&aclDestroyTensor)> handle_{nullptr, aclDestroyTensor};
};

// Both sides of one case's arguments.
struct Arguments {
  Arguments(const Case& test, bool with_data) : call{{}, test.computed_in} {
    uint64_t position = 0;
    for (const Argument& argument : test.arguments) {
      const char* name = argument.name;
      ++position;
      if (argument.role == kNull) {
        nulls.insert(name);
      } else if (argument.role == kScalar || argument.role == kAttribute) {
        Tensor& value = call.arguments.emplace(name, MakeTensor(argument, position)).first->second;
        if (argument.role != kScalar) continue;
        scalars[name].reset(aclCreateScalar(value.data(), kAclTypeOf[value.dtype]),
                            aclDestroyScalar);
        if (!scalars[name]) throw std::runtime_error("aclCreateScalar returned null");
      } else {
        DeviceTensor& device = tensors.try_emplace(name, argument, with_data).first->second;
        if (argument.role != kInput) output = &argument;
        if (argument.role == kOutput || !with_data) continue;
        device.Upload(call.arguments.emplace(name, MakeTensor(argument, position)).first->second);
      }
    }
  }

  aclTensor* TensorOf(const char* name) const {
    return nulls.count(name) ? nullptr : tensors.at(name).handle();
  }
  aclScalar* ScalarOf(const char* name) const {
    return nulls.count(name) ? nullptr : scalars.at(name).get();
  }
  aclDataType TypeOf(const char* name) const { return kAclTypeOf[call[name].dtype]; }

  Call call;
  const Argument* output = nullptr;
  std::set<std::string> nulls;
  std::map<std::string, DeviceTensor> tensors;
  std::map<std::string, std::shared_ptr<aclScalar>> scalars;
};

// The two phases of an aclnn call.
struct Api {
  aclnnStatus (*plan)(const Arguments&, uint64_t* workspace_size, aclOpExecutor** executor);
  aclnnStatus (*launch)(void* workspace, uint64_t size, aclOpExecutor*, aclrtStream);
};
