format: 1
apis:
  aclnnPolar:
    header: aclnn_polar.h
    parameters:
      input: {kind: input, dtypes: [float32], aliases: [abs]}
      angle: {kind: input, dtypes: [float32]}
      out: {kind: output, dtypes: [complex64], dtype: complex64}
    rules:
      supported: [input, angle, out]
      broadcast: [input, angle]
      max_rank: 8

values: {random: [-3.14, 3.14]}

tolerance: fixed
fixed_tolerances:
  complex64: {rule: ascendoptest, atol: 1e-4, fraction: 1e-4}

report:
  reference: 按广播规则逐元素以双精度计算 input·cos(angle) 与 input·sin(angle)。
  bound: 正弦与余弦允许 fp32 的数次舍入，另加与角度大小成正比的范围归约误差。
  fixed: 采用 AscendOpTest 的复数判据：实部与虚部各自只比较绝对误差，没有相对误差的回退。
