# Every API computes self * other.
format: 1
apis:
  aclnnMul:
    header: aclnn_mul.h
    parameters:
      self: &input
        kind: input
        dtypes: &all [float32, float16, bfloat16, float64, int8, uint8, int16, int32, int64, bool,
                      complex64, complex128]
      other: *input
      out: &out {kind: output, dtypes: *all}
    rules:
      supported: [self, other, out]
      promote: [self, other]
      broadcast: [self, other]
      max_rank: 8
  aclnnMuls:
    header: aclnn_mul.h
    parameters:
      self: *input
      other: &scalar {kind: scalar, dtypes: *all, default: 3}
      out: *out
    rules:
      supported: [self, out]
      promote: [self, other]
      same_shape: [self, out]
  aclnnInplaceMul:
    header: aclnn_mul.h
    parameters:
      self: &inout {kind: inout, dtypes: *all, aliases: [selfRef]}
      other: *input
    rules:
      supported: [self, other]
      promote: [self, other]
      broadcast: [self, other]
  aclnnInplaceMuls:
    header: aclnn_mul.h
    parameters:
      self: *inout
      other: *scalar
    rules:
      supported: [self]
      promote: [self, other]

fixed_tolerances:
  float32: {atol: 1e-5, rtol: 1e-5}
  float16: {atol: 1e-3, rtol: 1e-3}
  bfloat16: {atol: 1e-2, rtol: 1e-2}

report:
  reference: >-
    按广播规则逐元素计算 self × other。浮点与复数用双精度计算；整数按推导后的类型回绕；布尔类型为逻辑与。
  bound: >-
    设 u 为推导后类型的单位舍入误差。两个输入的类型转换与乘法各允许一次舍入，合计不超过 3u·|self|·|other|，没有发生的步骤不计入；复数乘法另有两次舍入。
  fixed: >-
    赛题建议的固定容差含有绝对项，乘积很小时，即使输出全为零也能通过。
