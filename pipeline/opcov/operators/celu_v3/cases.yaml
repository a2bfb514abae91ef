format: 1
operator: celu_v3
cases:
  - name: L0
    group: L0
    note: 单因子覆盖
    expand: L0
    matrix: &factors
      dtype: [float32, float16, bfloat16]
      alpha: [1, 0.5, 2, 0.01, 10, -1, -2.5]
      shape: [[1024], [], [1], [7], [8], [33], [4099], [32, 64], [3, 5, 17], [2, 3, 4, 5],
              [2, 1, 3, 1, 2, 2, 1, 5], [65537], [0], [4, 0, 3]]
      values:
        - {random: [-4, 4]}
        - {random: [-10, -0.01]}
        - {random: [0.01, 10]}
        - {random: [-0.001, 0.001]}
        - {mixed: [1e-4, 20]}
        - {alternating: 1.5}
        - 0
        - special
        - {repeat: [nan, -1]}
        - {repeat: [inf, -inf]}
        - {ramp: [-8, 0.015625]}

  - name: L1
    group: L1
    note: 两两组合覆盖
    expand: L1
    matrix: *factors

  - name: all cores
    group: L0
    note: 大 shape，所有核参与
    shape: [1048576]
    matrix: {dtype: [float32, float16, bfloat16]}

  # The project says that these are refused, and not with which status.
  - name: alpha is zero
    group: 异常
    note: alpha 不能为 0
    shape: [16]
    alpha: 0
    status: refused
    matrix: {dtype: [float32, float16, bfloat16]}
  - {name: alpha is minus zero, group: 异常, shape: [16], alpha: -0.0, status: refused, note: alpha 不能为 0}
  - {name: int32, group: 异常, shape: [16], dtype: int32, status: refused, note: 不支持的类型}
  - {name: other output dtype, group: 异常, shape: [16], out.dtype: float16, status: refused, note: 输出类型不符}
  - {name: other output shape, group: 异常, shape: [16], out.shape: [8], status: refused, note: 输出 shape 不符}
  - {name: null input, group: 异常, shape: [16], self: null, status: refused, note: 空指针}
  - {name: null output, group: 异常, shape: [16], out: null, status: refused, note: 空指针}
