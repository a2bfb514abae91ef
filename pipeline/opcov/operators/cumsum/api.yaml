format: 1
apis:
  aclnnCumsum:
    header: aclnn_cumsum.h
    parameters:
      self:
        kind: input
        dtypes: [float32, float16, bfloat16, float64, int8, uint8, int16, int32, int64, bool,
                 complex64, complex128]
      dim: &dim {kind: int, default: 0, aliases: [axis]}
      result_dtype: {kind: dtype, aliases: [dtype]}
      out: &out
        kind: output
        dtypes: &summed [float32, float16, bfloat16, float64, int8, uint8, int16, int32, int64,
                         complex64, complex128]
    rules:
      supported: [out]
      same_dtype: [result_dtype, out]
      same_shape: [self, out]
      axis: [dim, self]
      max_rank: 8
  aclnnCumsumV2:
    header: aclnn_cumsum.h
    parameters:
      self: {kind: input, dtypes: *summed}
      dim: *dim
      exclusive: {kind: bool, default: false}
      reverse: {kind: bool, default: false}
      out: *out
    rules:
      supported: [self, out]
      same_dtype: [self, out]
      same_shape: [self, out]
      axis: [dim, self]
      max_rank: 8

# The error bound of a long row is wide. Sums of quarters are exact, so they are held to no error.
values_over: {2048: {random: [-4, 4], step: 0.25}}

fixed_tolerances:
  float32: {atol: 1e-5, rtol: 1e-5}
  float16: {atol: 1e-3, rtol: 1e-3}

report:
  reference: >-
    先把输入转换为输出类型，再沿 `dim` 求前缀和，并处理 `exclusive` 与 `reverse`。浮点数用带补偿的双精度累加，整数按输出位宽回绕。
  bound: >-
    n 项之和允许的误差为 ((1+u)ⁿ⁻¹−1)·max(正项之和, 负项绝对值之和)，约为 (n−1)·u·Σ|x| 或更小；u 取 2⁻²⁴（双精度取 2⁻⁵³）。以 fp32 或更宽类型累加的正确实现，无论求和顺序如何都满足该界。若所有部分和都能精确表示，则不允许累加误差。
  fixed: >-
    赛题建议的固定容差不随序列长度变化，正确的顺序累加在长序列上也可能超出。
