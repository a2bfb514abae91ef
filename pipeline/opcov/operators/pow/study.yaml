# Scenarios of `opcov precision`. A case has the fields of a case file, plus `route` and `risky`.
format: 1
kind: power
roles: {base: self, exponent: exponent}
routes:
  AI Core: fp32、fp16、bf16 与 32 位以内的整数
  AI CPU: fp64 与 int64
defaults: {api: aclnnPowTensorTensor}
advice: |
  | 类型 | 适用场合 | 主要风险 |
  |---|---|---|
  | fp32 | 一般的幂 | 指数很大时，底数的量化误差被放大 |
  | fp16 | 小指数，如平方与开方 | 结果达到 2¹⁶ 即上溢 |
  | bf16 | 范围大而精度要求低 | 0.999 这样的底数会被存成 1 |
  | 整数 | 小的非负指数 | 静默回绕 |

scenarios:
  rounding:
    title: 一般输入的误差与 dtype 对比
    purpose: 正的随机底数配随机指数。
    principle: >-
      幂通常按 exp(p·ln x) 计算。t = p·ln x 的绝对误差约为 \|t\|·u，经过 exp 成为结果的相对误差，所以结果离 1 越远，误差的 ULP 数越大。16 位输入若全程用 16 位计算会差许多个 ULP，升到 fp32 则几乎只剩输出的一次舍入。
    plot: true
    contrast: true
    cases:
      - {shape: [1024], self.values: {random: [0.1, 10]}, exponent.values: {random: [-4, 4]}, matrix: {dtype: [float32, float16, bfloat16]}}

  amplification:
    title: 大指数放大底数的误差
    purpose: 底数接近 1 而指数很大，如复利与动量的衰减。
    principle: >-
      (x(1+δ))ᵖ ≈ xᵖ(1+pδ)，条件数是 \|p\|。1.0000001 在 fp32 中只能存为 1 + 2⁻²³，其 1e7 次幂是 3.29 而不是 e。算子对存储值的计算是准确的，错的是输入；这类计算应改写为 exp(p·log1p(x−1))，并直接给出 x−1。
    cases:
      - {shape: [2], self.values: [1.0000001, 1.0001], exponent.values: [1e7, 1e4]}
      - {shape: [1], dtype: float16, self.values: 1.001, exponent.values: 1000}
      - {shape: [1], dtype: bfloat16, self.values: 0.999, exponent.values: 1000}

  exponents:
    title: 特殊的标量指数
    purpose: 平方、平方根、倒数与立方可能由专用的核函数计算。
    principle: >-
      平方、平方根与倒数都是 IEEE 754 的基本运算，可以正确舍入，比通用的幂更准。代价是相近的指数可能走不同的路径，结果在最后几位上不连续，所以不能要求各路径逐位相同。
    cases:
      - {api: aclnnPowTensorScalar, shape: [256], self.values: {random: [0.1, 100]}, matrix: {exponent: [2, 0.5, -1, 3]}}

  near_one:
    title: 接近 1 的标量底数
    purpose: 底数为 1 时可以不计算。fp64 的 1.00000001 转成 fp32 后恰好是 1，可以检验这个判断用的精度。
    principle: 若按 fp32 判断，底数与 1 的差被丢掉，再被指数放大 1e8 倍，结果一位都不对。选择快速路径的比较必须在计算类型中进行。
    cases:
      - {api: aclnnPowScalarTensor, route: AI CPU, dtype: float64, shape: [1], self: {value: 1.00000001, dtype: float64}, exponent.values: 1e8, risky: true}

  near_two:
    title: 接近 2 的标量指数
    purpose: 用同样的方法检验改用平方的判断。
    principle: 指数差 Δ 时，结果的相对误差约为 Δ·ln x；Δ = 1e-8 已比 fp64 的舍入误差大八个数量级。
    cases:
      - {api: aclnnPowTensorScalar, route: AI CPU, dtype: float64, shape: [1], self.values: 10, exponent: {value: 2.00000001, dtype: float64}, risky: true}

  range:
    title: 上溢与下溢
    purpose: 结果紧邻类型范围的两端。
    principle: >-
      p·log₂x 达到 128 时 fp32 上溢，fp16 只需 16；低于 −126 进入次正规区间，低于 −150 成为 0。atol 会放过所有下溢，须单独检查。
    cases:
      - {shape: [2], self.values: 10, exponent.values: [38, 39]}
      - {shape: [2], dtype: float16, self.values: 2, exponent.values: [15, 16]}
      # The tolerance admits a unit that flushes subnormals; the study says whether it does.
      - {shape: [2], self.values: 10, exponent.values: [-40, -50], tolerance: {atol: 1e-38}}

  domain:
    title: 定义域的边界
    purpose: 负底数、零与特殊值。
    principle: >-
      负底数只有整数次幂是实数，符号由指数的奇偶决定，直接用 exp(p·ln x) 会一律得到 NaN。1/3 不是整数，所以 (−8) 的 1/3 次幂是 NaN，而不是 −2。按 C 的约定，0⁰、NaN⁰ 与 1 的 NaN 次幂都是 1。
    cases:
      - {shape: [3], self.values: [-2, -2, -8], exponent.values: [2, 3, 0.333333]}
      - {shape: [4], self.values: [0, 0, nan, 1], exponent.values: [0, -1, 0, nan]}

  integers:
    title: 整数的幂
    purpose: 整数的幂没有舍入，风险在于越界，或被当作浮点数计算。
    principle: 3¹⁹ 需要 31 位，经由 fp32 计算会丢掉低位；3²⁰ 超出 int32，按 2³² 取模而不报错。整数应用平方加乘法计算，并精确比较。
    cases:
      - {dtype: int32, shape: [2], self.values: 3, exponent.values: [19, 20]}
      - {dtype: int8, shape: [3], self.values: 2, exponent.values: [6, 7, 8]}
