// The output has the shape of the inputs.
#include "register/op_impl_registry.h"

namespace ops {

static ge::graphStatus InferBlend(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(Blend).InferShape(InferBlend);

}  // namespace ops
