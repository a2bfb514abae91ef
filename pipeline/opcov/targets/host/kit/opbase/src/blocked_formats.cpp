// The shapes in which the NPU's own formats store a tensor.
#include <optional>

#include "opbase/src/plan.h"

namespace opcov::host {
namespace {

constexpr int64_t kCubeRows = 16;

int64_t Blocks(int64_t length, int64_t block) { return length / block + (length % block > 0); }

// Nothing for a pair of formats that is not known here.
std::optional<op::Shape> Blocked(const op::Shape& shape, op::Format from, op::Format to,
                                 int64_t c0) {
  const size_t rank = shape.GetDimNum();
  const op::Format primary = op::GetPrimaryFormat(to);
  if (primary == ge::FORMAT_FRACTAL_NZ || primary >= ge::FORMAT_FRACTAL_NZ_C0_16) {
    if (rank < 2) return {};
    op::Shape stored = shape;
    stored.SetDimNum(rank - 2);
    return stored.AppendDim(Blocks(shape[rank - 1], c0))
        .AppendDim(Blocks(shape[rank - 2], kCubeRows))
        .AppendDim(kCubeRows)
        .AppendDim(c0);
  }
  // The name of a plain format spells its axes.
  const std::string axes = op::ToString(from).GetString();
  if (axes.size() != rank || axes.find('H') == axes.npos) return {};
  const auto length = [&](char axis) {
    return axes.find(axis) != axes.npos ? shape[axes.find(axis)] : 1;
  };
  const int64_t n = length('N'), c1 = Blocks(length('C'), c0), d = length('D'), h = length('H'),
                w = length('W');
  if (primary == ge::FORMAT_NC1HWC0) return op::Shape{n, c1, h, w, c0};
  if (primary == ge::FORMAT_NDC1HWC0) return op::Shape{n, d, c1, h, w, c0};
  if (primary == ge::FORMAT_NC1HWC0_C04 || op::GetSubFormat(to) > 1) return {};
  return op::Shape{op::Shape{d, c1, h, w}.GetShapeSize(), Blocks(n, kCubeRows), kCubeRows, c0};
}

}  // namespace

aclnnStatus DeriveStorageShape(const aclTensor& tensor) {
  const op::Format from = tensor.GetOriginalFormat(), to = tensor.GetStorageFormat();
  std::optional<op::Shape> stored = tensor.GetOriginalShape();
  if (op::IsPrivateFormat(op::GetPrimaryFormat(to)) &&
      op::GetPrimaryFormat(from) != op::GetPrimaryFormat(to)) {
    const int64_t usual = op::TypeSize(tensor.GetDataType()) == 1 ? 32 : 16;
    stored = Blocked(*stored, from, to, op::HasC0Format(to) ? op::GetC0Format(to) : usual);
  }
  if (!stored)
    return ReportGap(std::string("the layout of ") + op::ToString(from).GetString() + " as " +
                     op::ToString(to).GetString());
  tensor.SetStorageShape(*stored);
  return ACLNN_SUCCESS;
}

}  // namespace opcov::host
