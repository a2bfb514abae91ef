// An operator for api_contract.cpp. It joins a list of vectors, and returns the first `cut`
// elements and the rest. Its kernel has no model.
#pragma once

#include "aclnn_kernels/contiguous.h"
#include "opdev/make_op_executor.h"
#include "platform/platform_info.h"
#include "register/op_def_registry.h"

// What its tiling was last given.
struct Seen {
  int tilings = 0;
  std::string mode;
  std::vector<int64_t> marks;
  float scale = 0;
  bool cutHasData = false;
  uint32_t cores = 0;
  ge::Format format = ge::FORMAT_ND;
} seen;

uint32_t blocks = 3;

ge::graphStatus InferHalves(gert::InferShapeContext* context) {
  int64_t length = 0;
  for (size_t i = 0; const gert::Shape* part = context->GetDynamicInputShape(0, i); ++i)
    length += part->GetDim(0);
  const int32_t cut = *context->GetRequiredInputTensor(1)->GetData<int32_t>();
  *context->GetOutputShape(0) = {cut};
  *context->GetOutputShape(1) = {length - cut};
  return cut <= length ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus TileHalves(gert::TilingContext* context) {
  const gert::RuntimeAttrs* attributes = context->GetAttrs();
  const auto* marks = attributes->GetListInt(1);
  seen = {seen.tilings + 1,
          attributes->GetStr(0),
          {marks->GetData(), marks->GetData() + marks->GetSize()},
          *attributes->GetFloat(2)};
  seen.cores = context->GetPlatformInfo()->GetCoreNum();
  seen.cutHasData = context->GetRequiredInputTensor(1)->GetAddr() != nullptr;
  seen.format = context->GetOutputDesc(1)->GetStorageFormat();
  size_t* workspaces = context->GetWorkspaceSizes(2);
  workspaces[0] = 600;
  workspaces[1] = 400;
  context->SetTilingKey(7);
  context->SetBlockDim(blocks);
  context->GetRawTilingData()->Append(uint16_t{0xBEEF});
  return seen.mode == "untileable" ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}

struct Halves : ops::OpDef {
  explicit Halves(const char* type) : OpDef(type) {
    Input("parts")
        .ParamType(ops::DYNAMIC)
        .DataType({ge::DT_FLOAT, ge::DT_INT32})
        .FormatList({ge::FORMAT_ND});
    Input("cut").DataType({ge::DT_INT32, ge::DT_INT32}).ValueDepend(ops::REQUIRED);
    Input("weights").ParamType(ops::OPTIONAL).DataType({ge::DT_FLOAT, ge::DT_FLOAT}).Version(1);
    Output("head").DataType({ge::DT_FLOAT, ge::DT_INT32});
    Output("tail").Follow("parts");
    Attr("mode").String();
    Attr("marks").ListInt();
    Attr("scale").Float();
    SetInferShape(InferHalves).AICore().SetTiling(TileHalves).AddConfig("ascend950");
  }
};
OP_ADD(Halves);

OP_TYPE_REGISTER(Halves);
OP_TYPE_REGISTER(Unheard);
OP_TYPE_REGISTER(BatchMatMulV2);

aclnnStatus aclnnHalvesGetWorkspaceSize(const aclTensorList* parts, const aclIntArray* cut,
                                        const char* mode, aclTensor* head, aclTensor* tail,
                                        uint64_t* workspaceSize, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnHalves, DFX_IN(parts, cut, mode), DFX_OUT(head, tail));
  auto plan = CREATE_EXECUTOR();
  CHECK_RET(plan.get() != nullptr, ACLNN_ERR_INNER_CREATE_EXECUTOR);
  const aclnnStatus status = [&](aclOpExecutor* executor) {
    const aclTensor* where = executor->ConvertToTensor(cut, ge::DT_INT32);
    aclTensor* first = executor->AllocTensor(head->GetDataType(), ge::FORMAT_ND, ge::FORMAT_ND);
    aclTensor* second = executor->AllocTensor(head->GetDataType(), ge::FORMAT_ND, ge::FORMAT_ND);
    CHECK_RET(where != nullptr && first != nullptr && second != nullptr, ACLNN_ERR_INNER_NULLPTR);
    CHECK_RET_CODE(INFER_SHAPE(Halves, OP_INPUT(parts, where), OP_OUTPUT(first, second)),
                   "no shape");
    // Like many real APIs, it ignores the status of the launch.
    ADD_TO_LAUNCHER_LIST_AICORE(Halves, OP_INPUT(parts, where), OP_OUTPUT(first, second),
                                OP_ATTR(std::string(mode), cut, 0.5f));
    const aclTensor* cast = l0op::Cast(second, tail->GetDataType(), executor);
    CHECK_RET(cast != nullptr && l0op::ViewCopy(first, head, executor) != nullptr &&
                  l0op::ViewCopy(cast, tail, executor) != nullptr,
              ACLNN_ERR_INNER_NULLPTR);
    return ACLNN_SUCCESS;
  }(plan.get());
  CHECK_RET(status == ACLNN_SUCCESS, status);
  *workspaceSize = plan->GetWorkspaceSize();
  plan.ReleaseTo(executor);
  return ACLNN_SUCCESS;
}
