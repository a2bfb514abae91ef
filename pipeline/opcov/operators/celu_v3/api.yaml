# The project names no status codes. The usual ones of aclnn are assumed.
format: 1
apis:
  aclnnCeluV3:
    header: aclnn_celu_v3.h
    parameters:
      self: {kind: input, dtypes: &floats [float32, float16, bfloat16]}
      alpha: {kind: float, default: 1}
      out: {kind: output, dtypes: *floats}
    rules:
      supported: [self, out]
      same_dtype: [self, out]
      same_shape: [self, out]
      nonzero: [alpha]

# `rounded`, because rounding to bfloat16 alone costs up to 3.9e-3.
tolerance: fixed
fixed_tolerances:
  float32: {rule: rounded, atol: 1e-4, rtol: 1e-4}
  float16: {rule: rounded, atol: 1e-3, rtol: 1e-3}
  bfloat16: {rule: rounded, atol: 1e-3, rtol: 1e-3}

report:
  reference: 以双精度计算 max(0, x) + min(0, alpha·(exp(x/alpha) − 1))，NaN 输入得到 NaN。
  bound: 除法、指数与减法按 fp32 计算，各允许数次舍入。
  fixed: 采用算子工程给出的精度标准。容差作用于输出舍入之前，因为仅舍入到 bf16 就可能产生 3.9e-3 的相对误差。
