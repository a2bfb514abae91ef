// Cumsum on all three routes.
#include <string_view>

#include "acl/src/device.h"
#include "summation.h"

namespace opcov::host::summation {
namespace {

template <typename Wide>
using Scan = void (*)(Wide*, int64_t);

struct Variant {
  std::string_view name;
  Scan<double> upToFp32;
  Scan<double> fp64;
};

constexpr Variant kVariants[] = {
    {"sequential", Sequential<AddFp32>, Sequential<AddFp64>},
    {"sklansky", Sklansky<AddFp32>, Sklansky<AddFp64>},
    {"blocked", Blocked<AddFp32>, Blocked<AddFp64>},
    {"wide", Sequential<AddFp64>, Sequential<AddFp64>},
    {"cube", Blocked<AddFp32, GroupsOfFour>, Blocked<AddFp64>},
};

const Variant* FindVariant(const char* name) {
  if (name == nullptr) return nullptr;
  for (const Variant& variant : kVariants) {
    if (variant.name == name) return &variant;
  }
  Stop("unknown OPCOV_HOST_SUM '%s'. Choose from: sequential sklansky blocked wide cube", name);
}

const Variant* const chosenVariant = FindVariant(Switch("OPCOV_HOST_SUM"));

Scan<double> FloatScan(const ModelCall& call, op::DataType type) {
  if (call.Has("narrow-accumulator")) {
    if (type == ge::DT_FLOAT16) return Sequential<AddFp16>;
    if (type == ge::DT_BF16) return Sequential<AddBf16>;
  }
  const char* usual = call.launch.route == Route::kCube     ? "cube"
                      : call.launch.route == Route::kAiCore ? "sklansky"
                                                            : "sequential";
  const Variant* variant = chosenVariant != nullptr ? chosenVariant : FindVariant(usual);
  return type == ge::DT_DOUBLE ? variant->fp64 : variant->upToFp32;
}

// A contiguous tensor seen as [outer, length, inner], summed along the middle axis.
struct Rows {
  op::DataType type;
  int64_t outer = 1, length = 1, inner = 1;
  bool exclusive, reverse;
};

template <typename Wide>
void ScanRows(const ModelCall& call, const Rows& rows, Scan<Wide> scan) {
  const int64_t size = ge::GetSizeByDataType(rows.type);
  const int64_t stride = rows.reverse ? -rows.inner : rows.inner;
  const int64_t piece = call.Has("lost-carry") ? kBlock : rows.length;
  // The leading zero is the first output of an exclusive sum.
  std::vector<Wide> buffer(rows.length + 1);
  Wide* sums = buffer.data() + 1;
  for (int64_t outer = 0; outer < rows.outer; ++outer) {
    const int64_t first = (outer * rows.length + (rows.reverse ? rows.length - 1 : 0)) * rows.inner;
    for (int64_t start = first; start < first + rows.inner; ++start) {
      Load(rows.type, call.inputs[0].first + start * size, stride, rows.length, sums);
      for (int64_t done = 0; done < rows.length; done += piece) {
        scan(sums + done, std::min(piece, rows.length - done));
      }
      Store(sums - rows.exclusive, rows.length, rows.type, call.output.first + start * size,
            stride);
    }
  }
}

void SumAlong(const ModelCall& call, int64_t axis, bool exclusive, bool reverse) {
  const Layout& layout = call.output.layout;
  const int64_t rank = layout.shape.GetDimNum();
  if (axis < 0) axis += rank;
  if (call.Has("wrong-axis") && rank > 1) axis = (axis + 1) % rank;

  Rows rows{layout.type,
            1,
            1,
            1,
            exclusive && !call.Has("ignore-exclusive"),
            reverse && !call.Has("ignore-reverse")};
  for (int64_t i = 0; i < rank; ++i) {
    (i < axis ? rows.outer : i == axis ? rows.length : rows.inner) *= layout.shape[i];
  }
  if (op::IsComplexType(rows.type)) {
    // The real and imaginary parts are separate rows.
    rows.inner *= 2;
    rows.type = rows.type == ge::DT_COMPLEX128  ? ge::DT_DOUBLE
                : rows.type == ge::DT_COMPLEX64 ? ge::DT_FLOAT
                                                : ge::DT_FLOAT16;
  }
  if (op::IsFloatingType(rows.type)) return ScanRows(call, rows, FloatScan(call, rows.type));
  ScanRows<int64_t>(call, rows, Sequential<AddWrapping>);
}

void RunCumsum(const ModelCall& call) {
  int64_t axis = 0;
  Load(call.inputs[1].layout.type, call.inputs[1].first, 1, 1, &axis);
  SumAlong(call, axis, call.launch.Number(0), call.launch.Number(1));
}

void RunCumsumCube(const ModelCall& call) { SumAlong(call, call.launch.Number(0), false, false); }

const ModelRegistration cumsumModels{
    {"Cumsum", Route::kAiCore, RunCumsum, 2, Shapes::kAsFirstInput},
    {"CumsumCube", Route::kCube, RunCumsumCube, 1, Shapes::kAsFirstInput},
};

}  // namespace
}  // namespace opcov::host::summation
