# Every API computes self ^ exponent, except that Exp2 computes 2 ^ self.
format: 1
apis:
  aclnnPowTensorTensor:
    header: aclnn_pow_tensor_tensor.h
    parameters:
      self: &input
        kind: input
        dtypes: &all [float32, float16, bfloat16, float64, int8, uint8, int16, int32, int64, bool,
                      complex64, complex128]
      exponent: *input
      out: &out {kind: output, dtypes: *all}
    rules: &tensor_rules
      supported: [self, exponent]
      promote: [self, exponent]
      not_all_bool: [self, exponent]
      broadcast: [self, exponent]
      max_rank: 8
  aclnnInplacePowTensorTensor:
    header: aclnn_pow_tensor_tensor.h
    parameters:
      self: &inout {kind: inout, dtypes: *all, aliases: [selfRef]}
      exponent: *input
    rules: *tensor_rules
  aclnnPowTensorScalar:
    header: aclnn_pow.h
    parameters:
      self: *input
      exponent: &scalar {kind: scalar, dtypes: *all, default: 3}
      out: *out
    rules:
      supported: [self, exponent]
      promote: [self, exponent]
      within_promoted: [exponent]
      not_all_bool: [self, exponent]
      same_shape: [self, out]
      max_rank: 8
  aclnnInplacePowTensorScalar:
    header: aclnn_pow.h
    parameters:
      self: *inout
      exponent: *scalar
    rules:
      supported: [self, exponent]
      promote: [self, exponent]
      within_promoted: [exponent]
      not_all_bool: [self, exponent]
      max_rank: 8
  aclnnPowScalarTensor:
    header: aclnn_pow.h
    parameters:
      self: *scalar
      exponent: *input
      out: *out
    rules:
      supported: [self, exponent]
      promote: [self, exponent]
      not_all_bool: [self, exponent]
      same_shape: [exponent, out]
      max_rank: 8
  aclnnExp2:
    header: aclnn_exp2.h
    parameters:
      self: {kind: input, dtypes: [float32, float16, bfloat16, float64, int8, uint8, int16, int32, int64, bool]}
      out: {kind: output, dtypes: &floats [float32, float16, bfloat16, float64]}
    rules:
      supported: [self]
      same_shape: [self, out]
      max_rank: 8
  aclnnInplaceExp2:
    header: aclnn_exp2.h
    parameters:
      self: {kind: inout, dtypes: *floats, aliases: [selfRef]}
    rules:
      supported: [self]
      max_rank: 8

# A negative base with a fractional exponent gives NaN, which checks little.
values: {random: [0.25, 4]}

fixed_tolerances:
  float32: {atol: 1e-5, rtol: 1e-5}
  float16: {atol: 1e-3, rtol: 1e-3}
  bfloat16: {atol: 1e-2, rtol: 1e-2}

report:
  reference: >-
    按广播规则逐元素计算 self 的 exponent 次幂，Exp2 的底数为 2。浮点与复数用双精度计算；整数用快速幂并按推导后的类型回绕，负指数的结果向零截断。
  bound: >-
    设 u 为推导后类型的单位舍入误差。kernel 可以按 exp(exponent·ln self) 计算，指数部分的舍入被放大 |exponent·ln self| 倍，底数的类型转换被放大 |exponent| 倍；允许的相对误差是这些项与结果本身的舍入之和。
  fixed: >-
    固定容差不随指数增大，结果接近上溢或下溢时，正确的实现也可能超出。
