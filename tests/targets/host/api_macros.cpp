// Each line that ends in a comment uses one macro of the API layer. The comment gives the branches
// that gcov counts on it, with GCC 11 on x86_64. opbase v9.0.0's own headers give the same.
#include "opdev/aicpu/aicpu_task.h"
#include "opdev/make_op_executor.h"
#include "opdev/op_dfx.h"
#include "opdev/shape_utils.h"

using namespace op;

OP_TYPE_REGISTER(Probe);  // 6

void Debug(int n) { OP_LOGD("%d", n); }                                       // 4
void Info(int n) { OP_LOGI("%d", n); }                                        // 4
void Warning(int n) { OP_LOGW("%d", n); }                                     // 4
void Error(int n) { OP_LOGE(ACLNN_ERR_INNER, "%d", n); }                      // 6
void Unreported(int n) { OP_LOGE_WITHOUT_REPORT(ACLNN_ERR_INNER, "%d", n); }  // 4
void Text(DataType type) { OP_LOGW("%s", ToString(type).GetString()); }       // 12
void NoReturn(int n) { OP_CHECK_NO_RETURN(n > 0, OP_LOGW("negative")); }      // 6

int Checks(int n, const int* pointer, int (*call)()) {
  CHECK_RET(n != 1, 1);                                // 6
  CHECK_COND(n != 2, ACLNN_ERR_PARAM_INVALID, "two");  // 8
  OP_CHECK(n != 3, OP_LOGW("three"), return 3);        // 6
  OP_CHECK_NOTNULL(pointer);                           // 8
  CHECK_RET_CODE(call(), "the call failed");           // 8
  return 0;
}

aclnnStatus Launches(const aclTensor* x, aclTensor* y, aclOpExecutor* executor) {
  L0_DFX(Launches, x, y);                                                             // 2
  INFER_SHAPE(Probe, OP_INPUT(x), OP_OUTPUT(y));                                      // 8
  ADD_TO_LAUNCHER_LIST_AICORE(Probe, OP_INPUT(x), OP_OUTPUT(y), OP_ATTR(1));          // 4
  static internal::AicpuTaskSpace space("Probe");                                     // 8
  ADD_TO_LAUNCHER_LIST_AICPU(Probe, OP_ATTR_NAMES(), OP_INPUT(x), OP_OUTPUT(y));      // 6
  ADD_TO_LAUNCHER_LIST_AICPU(Probe, OP_ATTR_NAMES({"n"}), OP_OUTPUT(y), OP_ATTR(1));  // 12
  return ACLNN_SUCCESS;
}

aclnnStatus aclnnProbeGetWorkspaceSize(int64_t n, aclTensor* y, uint64_t* workspaceSize,
                                       aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnProbe, DFX_IN(n), DFX_OUT(y));  // 6
  auto plan = CREATE_EXECUTOR();                      // 2
  plan.get()->ConvertToTensor(&n, 1, ge::DT_INT32);   // 2
  plan.ReleaseTo(executor);                           // 2
  return ACLNN_SUCCESS;
}

aclnnStatus aclnnProbe(void* workspace, uint64_t size, aclOpExecutor* executor,
                       aclrtStream stream) {
  L2_DFX_PHASE_2(aclnnProbe);  // 0
  return CommonOpExecutorRun(workspace, size, executor, stream);
}
