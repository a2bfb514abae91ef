// INFER_SHAPE.
#include "acl/src/device.h"
#include "opbase/src/experiments.h"
#include "opbase/src/node.h"
#include "opbase/src/plan.h"
#include "opdev/shape_utils.h"

namespace opcov::host {
namespace {

// A model stands for the toolkit's own operator, whose shape inference is not in the checkout.
Outcome InferAsModel(const Node& node) {
  const Kernel* model = FindKernel(node.type.c_str());
  if (model == nullptr || model->shapes != Shapes::kBroadcast) return Outcome::kNotRegistered;
  op::Shape shape;
  for (const auto& group : node.inputs) {
    if (group.size() != 1 || !op::BroadcastInferShape(shape, group[0]->GetOriginShape(), shape))
      return Outcome::kFailed;
  }
  for (const auto& group : node.outputs) {
    for (gert::Tensor* output : group) output->MutableOriginShape() = shape;
  }
  return Outcome::kDone;
}

int64_t Blocks(int64_t length, int64_t block) { return length / block + (length % block > 0); }

// False for a blocked layout that is not known here.
bool DeriveStorageShape(aclTensor& tensor) {
  const op::Shape& shape = tensor.GetOriginalShape();
  const op::Format from = tensor.GetOriginalFormat(),
                   to = op::GetPrimaryFormat(tensor.GetStorageFormat());
  const size_t rank = shape.GetDimNum();
  const int64_t c0 = op::HasC0Format(tensor.GetStorageFormat())
                         ? op::GetC0Format(tensor.GetStorageFormat())
                     : op::TypeSize(tensor.GetDataType()) == 1 ? 32
                                                               : 16;
  op::Shape stored = shape;
  if (to == ge::FORMAT_FRACTAL_NZ && from != to && rank >= 2) {
    stored.SetDimNum(rank - 2);
    stored.AppendDim(Blocks(shape[rank - 1], c0))
        .AppendDim(Blocks(shape[rank - 2], 16))
        .AppendDim(16)
        .AppendDim(c0);
  } else if (to == ge::FORMAT_NC1HWC0 && from == ge::FORMAT_NCHW && rank == 4) {
    stored = {shape[0], Blocks(shape[1], c0), shape[2], shape[3], c0};
  } else if (to == ge::FORMAT_NDC1HWC0 && from == ge::FORMAT_NCDHW && rank == 5) {
    stored = {shape[0], shape[2], Blocks(shape[1], c0), shape[3], shape[4], c0};
  } else if (from != to && op::IsPrivateFormat(to)) {
    return false;
  }
  tensor.SetStorageShape(stored);
  return true;
}

}  // namespace
}  // namespace opcov::host

aclnnStatus InferShape(uint32_t type, op::OpArgList& inputs, op::OpArgList& outputs,
                       op::OpArgList& attributes) {
  using namespace opcov::host;
  const char* name = OpTypeName(type);
  const Node* node = DescribeNode(name, inputs, outputs, attributes);
  if (node == nullptr || FailsOnRequest("INFER_SHAPE")) return ACLNN_ERR_INNER;
  Outcome outcome = InferShapes(*node);
  if (outcome == Outcome::kNotRegistered) outcome = InferAsModel(*node);
  if (outcome == Outcome::kNotRegistered)
    return ReportGap(std::string("the shape inference of ") + name);
  if (outcome == Outcome::kFailed)
    return Fail(ACLNN_ERR_INNER, "the shape inference of %s failed", name);
  aclnnStatus status = ACLNN_SUCCESS;
  for (const op::OpArg& output : outputs) {
    ForEachTensor(output, [&](aclTensor* tensor) {
      tensor->SetViewShape(tensor->GetOriginalShape());
      if (DeriveStorageShape(*tensor)) return;
      status = ReportGap(std::string("the storage shape of ") +
                         op::ToString(tensor->GetStorageFormat()).GetString());
    });
  }
  return status;
}
