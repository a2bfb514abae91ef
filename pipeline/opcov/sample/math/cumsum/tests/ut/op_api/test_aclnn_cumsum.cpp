#include <gtest/gtest.h>

#include "../../../op_api/aclnn_cumsum.h"
#include "op_api_ut_common/op_api_ut.h"
#include "opdev/op_errno.h"

static aclnnStatus Plan(const aclTensor* self, int64_t axis, aclDataType type, aclTensor* out) {
  uint64_t bytes = 0;
  return OP_API_UT(aclnnCumsum, INPUT(self, axis, type), OUTPUT(out)).TestGetWorkspaceSize(&bytes);
}

TEST(CumsumApi, PlansFloats) {
  const TensorDesc self({2, 3}, ACL_FLOAT), out({2, 3}, ACL_FLOAT);
  EXPECT_EQ(Plan(self, 1, ACL_FLOAT, out), ACLNN_SUCCESS);
  uint64_t bytes = 0;
  const auto reversed = OP_API_UT(aclnnCumsumV2, INPUT(self, -1, true, true), OUTPUT(out));
  EXPECT_EQ(reversed.TestGetWorkspaceSize(&bytes), ACLNN_SUCCESS);
}

TEST(CumsumApi, AcceptsAnEmptyTensor) {
  const TensorDesc self({0, 3}, ACL_INT32), out({0, 3}, ACL_INT32);
  EXPECT_EQ(Plan(self, 0, ACL_INT32, out), ACLNN_SUCCESS);
}

TEST(CumsumApi, RefusesAnAxisPastTheRank) {
  const TensorDesc self({2, 3}, ACL_FLOAT), out({2, 3}, ACL_FLOAT);
  EXPECT_EQ(Plan(self, 2, ACL_FLOAT, out), ACLNN_ERR_PARAM_INVALID);
}

TEST(CumsumApi, RefusesANullInput) {
  const TensorDesc out({2, 3}, ACL_FLOAT);
  EXPECT_EQ(Plan(nullptr, 0, ACL_FLOAT, out), ACLNN_ERR_PARAM_NULLPTR);
}
