// INFER_SHAPE.
#include "acl/src/device.h"
#include "kernels/src/builtins/builtins.h"
#include "opbase/src/experiments.h"
#include "opbase/src/node.h"
#include "opbase/src/plan.h"

aclnnStatus InferShape(uint32_t type, op::OpArgList& inputs, op::OpArgList& outputs,
                       op::OpArgList& attributes) {
  using namespace opcov::host;
  const char* name = OpTypeName(type);
  const Node* node = DescribeNode(name, inputs, outputs, attributes);
  if (node == nullptr || FailsOnRequest("INFER_SHAPE")) return ACLNN_ERR_INNER;
  Outcome outcome = InferShapes(*node);
  if (outcome == Outcome::kNotRegistered) outcome = InferBuiltInShapes(*node);
  if (outcome == Outcome::kNotRegistered)
    return ReportGap(std::string("the shape inference of ") + name);
  if (outcome == Outcome::kFailed)
    return Fail(ACLNN_ERR_INNER, "the shape inference of %s failed", name);
  aclnnStatus status = ACLNN_SUCCESS;
  for (const op::OpArg& output : outputs) {
    ForEachTensor(output, [&](aclTensor* tensor) {
      tensor->SetViewShape(tensor->GetOriginalShape());
      if (status == ACLNN_SUCCESS) status = DeriveStorageShape(*tensor);
    });
  }
  return status;
}
