// Kernels compute in three wide types: int64_t, double and Complex. Rounding the sum or product
// of two fp32 or 16-bit values from double gives the same bits as computing it in their own type.
#pragma once

#include <complex>

#include "kernels/src/kernel.h"
#include "opdev/data_type_utils.h"

namespace opcov::host {

using Complex = std::complex<double>;

// `stride` counts elements. Storing rounds floats to nearest and wraps integers around.
template <typename Wide>
void Load(op::DataType type, const void* from, int64_t stride, int64_t count, Wide* to);
template <typename Wide>
void Store(const Wide* from, int64_t count, op::DataType type, void* to, int64_t stride);

bool IsComputable(op::DataType type);
// Any type of whole bytes can be copied as it is, but only computable ones can be cast.
bool CanCopy(op::DataType from, op::DataType to);

// Casts contiguous elements.
void Convert(op::DataType fromType, const void* from, op::DataType toType, void* to, int64_t count);
void Copy(const View& from, const View& to);

// Walks an output in runs of elements, with its inputs broadcast against it.
class Runs {
 public:
  static constexpr int64_t kLongest = 512;

  Runs(const std::vector<View>& inputs, const View& output);

  // Moves to the next run and returns its length, or 0 at the end.
  int64_t Next();

  template <typename Wide>
  void Read(size_t input, Wide* values) const {
    const Cursor& cursor = cursors_[input];
    Load(cursor.type, cursor.position, cursor.strides.back(), length_, values);
  }
  template <typename Wide>
  void Write(const Wide* values) const {
    const Cursor& cursor = cursors_.back();
    Store(values, length_, cursor.type, cursor.position, cursor.strides.back());
  }

 private:
  struct Cursor {
    op::DataType type;
    int64_t elementSize;
    unsigned char* position;
    op::Strides strides;
  };

  void Advance(size_t axis, int64_t steps);

  std::vector<Cursor> cursors_;  // The output's is last.
  std::vector<int64_t> dims_;
  std::vector<int64_t> index_;
  int64_t length_ = 0;
};

// Sets each output element to function(first input, second input).
template <typename Wide, typename Function>
void MapPairs(const ModelCall& call, Function function) {
  Wide first[Runs::kLongest], second[Runs::kLongest];
  Runs runs(call.inputs, call.output);
  while (const int64_t length = runs.Next()) {
    runs.Read(0, first);
    runs.Read(1, second);
    for (int64_t i = 0; i < length; ++i) first[i] = function(first[i], second[i]);
    runs.Write(first);
  }
}

}  // namespace opcov::host
