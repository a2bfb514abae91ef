# Scenarios of `opcov precision`. A case has the fields of a case file, plus `route` and `risky`.
format: 1
kind: elementwise
roles: {first: self, second: other, scale: alpha}
routes:
  AI Core: fp32、fp16、bf16 与常用整数类型
  AI CPU: fp64、int16 等其余类型
defaults: {api: aclnnAdd}

scenarios:
  rounding:
    title: 单次加法的舍入与 dtype 对比
    purpose: 量级跨越六个数量级的随机输入。一次正确舍入的加法，误差不超过结果的半个 ULP。
    plot: true
    cases:
      - {shape: [4096], values: &wide {mixed: [1e-3, 1e3]}, matrix: {dtype: [float32, float16, bfloat16]}}
      - {route: AI CPU, shape: [4096], values: *wide, dtype: float64, risky: true}

  absorption:
    title: 大数吞没小数
    purpose: 加数小于大数处间距的一半时，和与大数本身相同；恰为一半时按偶数规则舍入。
    cases:
      - {shape: [4], self.values: [1e10, 1e8, 1e8, 16777216], other.values: [1e-5, 3, 5, 1]}
      - {shape: [3], dtype: float16, self.values: 2048, other.values: [0.5, 1, 1.5]}
      - {shape: [3], dtype: bfloat16, self.values: 256, other.values: [0.5, 1, 1.5]}

  cancellation:
    title: 相近的数相消
    purpose: 两个相近的数相减，减法本身没有误差，但输入存储时的舍入成了结果的主要部分。
    cases:
      - {shape: [3], self.values: [1.0000001, 1000.001, 2.5], other.values: [-1, -1000, -2.5]}
      - {shape: [2], dtype: float16, self.values: [1.001, 100.1], other.values: [-1, -100]}
      - {shape: [2], dtype: bfloat16, self.values: [1.01, 100.3], other.values: [-1, -100]}

  alpha:
    title: alpha 缩放
    purpose: alpha 不为 1 时多出一次乘法。乘积是否先舍入再相加，在两项相消时最为明显。
    cases:
      - {shape: [2], alpha: 0.1, self.values: [-1, 1], other.values: [10.000001, 3]}
      - {shape: [4096], alpha: 0.3, values: *wide, matrix: {dtype: [float32, float16, bfloat16]}}
      - {route: AI CPU, shape: [4096], alpha: 0.3, values: *wide, dtype: float64, risky: true}

  promotion:
    title: 混合类型与广播
    purpose: fp16 与 fp32 相加时结果提升为 fp32，但 fp16 输入已经丢失的位不会恢复。
    cases:
      - self: {shape: [2], dtype: float16, values: [0.1, 1000.1]}
        other: {shape: [2], dtype: float32, values: [-0.1, 0.001]}
      - self: {shape: [2, 1], values: [1, 1e8]}
        other: {shape: [1, 2], values: [1e-3, 1]}
        risky: true

  integers:
    title: 整数溢出
    purpose: 整数加法没有舍入，风险在于和超出类型的范围，或被当作浮点数计算。
    cases:
      - {dtype: int32, shape: [3], self.values: [2147483647, -2147483648, 16777216], other.values: [1, -1, 1]}
      - {dtype: int8, shape: [2], self.values: [127, 100], other.values: [1, 100]}
      - {dtype: int64, shape: [2], self.values: [9007199254740992, 9223372036854775807], other.values: 1}

  specials:
    title: 特殊值、上溢与次正规数
    purpose: 检查 Inf 与 NaN 的传播、有限输入的上溢，以及次正规数是否保留。
    cases:
      - {shape: [3], self.values: [inf, inf, nan], other.values: [1, -inf, 1]}
      - {shape: [2], self.values: [3e38, -3e38], other.values: [3e38, -3e38]}
      - {shape: [2], dtype: float16, self.values: 65504, other.values: [15, 16]}
      # The tolerance admits a unit that flushes subnormals; the study says whether it does.
      - {shape: [2], values: [1.4e-45, 1e-40], tolerance: {atol: 1e-38}}
