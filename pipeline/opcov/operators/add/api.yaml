# Every API computes self + alpha * other.
format: 1
apis:
  aclnnAdd:
    header: aclnn_add.h
    parameters:
      self: &input
        kind: input
        dtypes: &all [float32, float16, bfloat16, float64, int8, uint8, int16, int32, int64, bool,
                      complex64, complex128]
      other: *input
      alpha: &alpha {kind: scalar, dtypes: *all, default: 1}
      out: &out {kind: output, dtypes: *all}
    rules: &tensor_rules
      supported: [self, other]
      promote: [self, other]
      cast_to_promoted: [alpha]
      broadcast: [self, other]
      max_rank: 8
  aclnnAdds:
    header: aclnn_add.h
    parameters:
      self: *input
      other: &scalar {kind: scalar, dtypes: *all, default: 3}
      alpha: *alpha
      out: *out
    rules:
      supported: [self]
      promote: [self, other]
      cast_to_promoted: [alpha]
      same_shape: [self, out]
      max_rank: 8
  aclnnInplaceAdd:
    header: aclnn_add.h
    parameters:
      self: &inout {kind: inout, dtypes: *all, aliases: [selfRef]}
      other: *input
      alpha: *alpha
    rules: *tensor_rules
  aclnnInplaceAdds:
    header: aclnn_add.h
    parameters:
      self: *inout
      other: *scalar
      alpha: *alpha
    rules:
      supported: [self]
      promote: [self, other]
      cast_to_promoted: [alpha]
      max_rank: 8
  aclnnAddV3:
    header: aclnn_add_v3.h
    parameters:
      self: &v3_scalar
        kind: scalar
        dtypes: &v3 [float32, float16, bfloat16, int8, int32]
        default: 3
        aliases: [selfRef]
      other: {kind: input, dtypes: *v3}
      alpha: &v3_alpha {kind: scalar, dtypes: *v3, default: 1}
      out: {kind: output, dtypes: *v3}
    rules:
      supported: [other]
      promote: [self, other]
      cast_to_promoted: [alpha]
      same_shape: [other, out]
      max_rank: 8
  aclnnInplaceAddV3:
    header: aclnn_add_v3.h
    parameters:
      self: *v3_scalar
      other: {kind: inout, dtypes: *v3}
      alpha: *v3_alpha
    rules:
      supported: [other]
      promote: [self, other]
      cast_to_promoted: [alpha]
      max_rank: 8

fixed_tolerances:
  float32: {atol: 1e-6, rtol: 1e-6}
  float16: {atol: 1e-4, rtol: 1e-4}

report:
  reference: >-
    按广播规则逐元素计算 self + alpha × other。浮点与复数用双精度计算；整数按推导后的类型回绕；布尔类型为逻辑或。
  bound: >-
    设 u 为推导后类型的单位舍入误差。类型转换、alpha 的舍入、乘法与加法各允许一次舍入，合计不超过 u·(|结果| + |self| + 3·|alpha·other|)，没有发生的步骤不计入。是否使用融合乘加都满足该界。
  fixed: >-
    赛题建议的固定容差只与结果的大小有关，两数相消时正确的实现也可能超出。
