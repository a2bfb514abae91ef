from opcov.api.description import load_description
from opcov.cases.model import Scalar, Tensor
from opcov.records.profiles import Profile
from opcov.search.seeds import cases_in_tests

HEADER = """
aclnnStatus aclnnMixGetWorkspaceSize(const aclTensorList* parts, const aclScalar* alpha,
    const aclIntArray* dims, int64_t axis, bool keep, aclDataType dtype, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
"""
EXAMPLE = """
int main() {
  std::vector<int64_t> aShape = {2, 3}, outShape = {4, 3};  // 形状
  std::vector<int> hostData = {1, 2, 3, 4, 5, 6};
  aclTensor* a = nullptr;
  aclTensor* out = nullptr;
  ret = CreateAclTensor(hostData, aShape, &address, aclDataType::ACL_INT32, &a);
  ret = CreateAclTensor(hostData, outShape, &address, ACL_FLOAT16, &out);
  std::vector<aclTensor*> both{a, a};
  aclTensorList* parts = aclCreateTensorList(both.data(), both.size());
  float value = 1.5f;
  aclScalar* alpha = aclCreateScalar(&value, ACL_DOUBLE);
  int64_t items[] = {-1, 0};
  auto dims = aclCreateIntArray(items, 2);
  ret = aclnnMixGetWorkspaceSize(parts, alpha, dims, -2, true, ACL_INT64, out, &size, &executor);
}
"""
UNIT_TEST = """
TEST_F(mix, every_dtype) {
  vector<aclDataType> types{ACL_BF16, ACL_INT8};
  for (auto type : types) {
    auto a = TensorDesc({5}, type, ACL_FORMAT_NCL).ValueRange(-2, 2);
    auto out = TensorDesc(a).Precision(0.1, 0.1);
    auto ut = OP_API_UT(aclnnMix, INPUT(TensorListDesc({a}), ScalarDesc(static_cast<int>(3)),
                        (aclIntArray*)nullptr, Unknown(), false, type), OUTPUT(out));
    auto other = OP_API_UT(aclnnOther, INPUT(a), OUTPUT(out));
  }
}
"""


def test_calls_are_read_from_examples_and_unit_tests(tmp_path):
    for path, text in {
        "op_api/aclnn_mix.h": HEADER,
        "examples/test_aclnn_mix.cpp": EXAMPLE,
        "examples/test_aclnn_nested.cpp": "int x = " + "(" * 5000 + ")" * 5000 + ";",
        "tests/ut/op_api/test_aclnn_mix.cpp": UNIT_TEST,
    }.items():
        (tmp_path / "mix" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "mix" / path).write_bytes(text.encode("gbk"))
    description = load_description(Profile(name="mix", title="Mix", directory="mix"), tmp_path)
    first, second = (list(c.args.values()) for c in cases_in_tests(description, tmp_path / "mix"))
    part, line = Tensor((2, 3), "int32"), Tensor((5,), "bfloat16", format="NCL")
    out = Tensor((4, 3), "float16")
    assert first == [(part, part), Scalar(1.5, "float64"), (-1, 0), -2, True, "int64", out]
    assert second == [(line,), Scalar(3, "int64"), None, 1, False, "bfloat16", line]
