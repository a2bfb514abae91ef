#include <gtest/gtest.h>

#include "../../../op_api/aclnn_cumsum.h"
#include "opdev/op_errno.h"
#include "planning.h"

using sample::Placeholder;
using sample::Plan;

TEST(CumsumApi, PlansFloats) {
  const Placeholder self({2, 3}, ACL_FLOAT), out({2, 3}, ACL_FLOAT);
  EXPECT_EQ(Plan(aclnnCumsumGetWorkspaceSize, self, 1, ACL_FLOAT, out), ACLNN_SUCCESS);
  EXPECT_EQ(Plan(aclnnCumsumV2GetWorkspaceSize, self, -1, true, true, out), ACLNN_SUCCESS);
}

TEST(CumsumApi, AcceptsAnEmptyTensor) {
  const Placeholder self({0, 3}, ACL_INT32), out({0, 3}, ACL_INT32);
  EXPECT_EQ(Plan(aclnnCumsumGetWorkspaceSize, self, 0, ACL_INT32, out), ACLNN_SUCCESS);
}

TEST(CumsumApi, RefusesAnAxisPastTheRank) {
  const Placeholder self({2, 3}, ACL_FLOAT), out({2, 3}, ACL_FLOAT);
  EXPECT_EQ(Plan(aclnnCumsumGetWorkspaceSize, self, 2, ACL_FLOAT, out), ACLNN_ERR_PARAM_INVALID);
}

TEST(CumsumApi, RefusesANullInput) {
  const Placeholder out({2, 3}, ACL_FLOAT);
  EXPECT_EQ(Plan(aclnnCumsumGetWorkspaceSize, nullptr, 0, ACL_FLOAT, out), ACLNN_ERR_PARAM_NULLPTR);
}
