// ---- Tensors on the host ----

using Bytes = std::vector<unsigned char>;
using Shape = std::vector<int64_t>;

// Fills whatever a kernel has yet to write. In every floating-point type it is a huge number.
constexpr unsigned char kSentinel = 0x7B;

int64_t Count(const Shape& shape) {
  uint64_t count = 1;  // A call that only plans may have a shape whose product wraps.
  for (int64_t size : shape) count *= size;
  return count;
}

Shape ContiguousStrides(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) {
    strides[axis - 1] = strides[axis] * std::max<uint64_t>(shape[axis], 1);
  }
  return strides;
}

// Walks a shape in row-major order, and gives each element's place under some strides.
class Cursor {
 public:
  Cursor(const Shape& shape, const Shape& strides, int64_t offset) : place_(offset) {
    for (size_t axis = shape.size(); axis-- > 0;) axes_[rank_++] = {shape[axis], strides[axis], 0};
  }

  HOT int64_t Next() {
    const int64_t current = place_;
    for (Axis* axis = axes_; axis < axes_ + rank_; ++axis) {
      place_ += axis->stride;
      if (++axis->index < axis->size) break;
      place_ -= axis->stride * axis->size;
      axis->index = 0;
    }
    return current;
  }

 private:
  struct Axis {
    int64_t size, stride, index;
  };
  Axis axes_[32];
  int rank_ = 0;
  int64_t place_;
};

// Elements in row-major order. Scalars and attributes are tensors of one element.
class Tensor {
 public:
  Tensor(DType type, const Shape& sizes)
      : dtype(type),
        shape(sizes),
        count(Count(sizes)),
        size_(kSizeOf[type]),
        bytes_(count * size_, kSentinel),
        data_(bytes_.data()) {}
  Tensor(Tensor&&) = default;

  HOT Value At(int64_t index) const { return Load(data_ + index * size_, dtype); }
  HOT void Set(int64_t index, const Value& value) { Store(data_ + index * size_, dtype, value); }
  const Bytes& bytes() const { return bytes_; }
  unsigned char* data() { return data_; }

  // Gives the index into this tensor for each element of a shape that it broadcasts to.
  Cursor BroadcastTo(const Shape& target) const {
    const Shape own = ContiguousStrides(shape);
    Shape strides(target.size(), 0);
    for (size_t back = 1; back <= shape.size(); ++back) {
      if (shape[shape.size() - back] != 1) strides[target.size() - back] = own[own.size() - back];
    }
    return Cursor(target, strides, 0);
  }

  const DType dtype;
  const Shape shape;
  const int64_t count;

 private:
  const size_t size_;
  Bytes bytes_;
  unsigned char* const data_;
};

// The arguments of one call as they are stored: all that a reference gets to see.
struct Call {
  std::map<std::string, Tensor> arguments;
  DType computed_in;

  const Tensor& operator[](const char* name) const {
    if (arguments.count(name)) return arguments.at(name);
    std::string known;
    for (const auto& argument : arguments) known += " " + argument.first;
    throw std::runtime_error(std::string("the reference asks for ") + name +
                             ", but this call has only" + known);
  }
  int64_t Integer(const char* name) const { return (*this)[name].At(0).bits; }
  double Real(const char* name) const { return (*this)[name].At(0).re; }
  // False too if this API has no such parameter.
  bool Flag(const char* name) const { return arguments.count(name) && Integer(name); }
};
