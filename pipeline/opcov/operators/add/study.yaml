# Scenarios of `opcov precision`. A case has the fields of a case file, plus `route` and `risky`.
format: 1
kind: elementwise
roles: {first: self, second: other, scale: alpha}
routes:
  AI Core: fp32、fp16、bf16 与常用整数类型
  AI CPU: fp64、int16 等其余类型
defaults: {api: aclnnAdd}
advice: |
  | 类型 | 适用场合 | 主要风险 |
  |---|---|---|
  | fp32 | 一般的加法、参数更新 | 相近的数相消；量级相差 2²⁴ 以上时吞没 |
  | fp16 | 量级相近的激活值 | 和达到 65520 即上溢；量级相差 2¹¹ 以上时吞没 |
  | bf16 | 范围大而精度要求低 | 量级相差 2⁸ 就会吞没，不宜累计小增量 |
  | 整数 | 计数与下标 | 静默回绕 |

scenarios:
  rounding:
    title: 单次加法的舍入与 dtype 对比
    purpose: 量级跨越六个数量级的随机输入。一次正确舍入的加法，误差不超过结果的半个 ULP。
    principle: >-
      IEEE 754 先求精确和再就近舍入，所以相对误差不超过 u，绝对误差随结果的量级成比例增长，与元素个数无关。fp16 的 u 是 fp32 的 8192 倍，bf16 是 65536 倍。赛题给 fp16 的 1e-4 小于它的 u（4.9e-4），正确舍入的结果也会超差；rtol 不应小于输出类型的 u。
    plot: true
    cases:
      - {shape: [4096], values: &wide {mixed: [1e-3, 1e3]}, matrix: {dtype: [float32, float16, bfloat16]}}
      - {route: AI CPU, shape: [4096], values: *wide, dtype: float64, risky: true}

  absorption:
    title: 大数吞没小数
    purpose: 加数小于大数处间距的一半时，和与大数本身相同；恰为一半时按偶数规则舍入。
    principle: >-
      相加前要对阶：较小的数右移尾数，移出的位被舍去。1e10 附近相邻 fp32 数相距 1024，1e-5 与它相差约 50 个二进制位，而有效位只有 24 位。加数恰为间距的一半时，结果取尾数为偶的一侧，所以 2²⁴ + 1 仍是 2²⁴。相对误差仍在 u 以内，容差发现不了这种丢失；用小增量更新大数时，应把被更新的量保存在更宽的类型中。
    bits: true
    cases:
      - {shape: [4], self.values: [1e10, 1e8, 1e8, 16777216], other.values: [1e-5, 3, 5, 1]}
      - {shape: [3], dtype: float16, self.values: 2048, other.values: [0.5, 1, 1.5]}
      - {shape: [3], dtype: bfloat16, self.values: 256, other.values: [0.5, 1, 1.5]}

  cancellation:
    title: 相近的数相消
    purpose: 两个相近的数相减，减法本身没有误差，但输入存储时的舍入成了结果的主要部分。
    principle: >-
      两数之比在 1/2 与 2 之间时，它们的差可以精确表示（Sterbenz 引理），所以表中的绝对误差为 0。损失发生在更早：1.0000001 只能存为 1 + 2⁻²³，减去 1 之后，原本 2e-8 的相对误差被放大条件数 (\|a\|+\|b\|)/\|a+b\| 倍，成为 19%；2.0000001 被存为 2，差完全丢失。这就是灾难性抵消。它不是算子的错误，只能靠改写公式或加宽输入来避免。
    cases:
      - {shape: [2], self.values: [1.0000001, 1000.001], other.values: [-1, -1000]}
      - {shape: [1], self.values: 2.0000001, other.values: -2}
      - {shape: [2], dtype: float16, self.values: [1.001, 100.1], other.values: [-1, -100]}
      - {shape: [2], dtype: bfloat16, self.values: [1.01, 100.3], other.values: [-1, -100]}

  alpha:
    title: alpha 缩放
    purpose: alpha 不为 1 时多出一次乘法。乘积是否先舍入再相加，在两项相消时最为明显。
    principle: >-
      先乘后加要舍入两次，乘积的误差是 u·\|alpha·other\|，与结果的大小无关；两项相消时它可以是结果的许多个 ULP。融合乘加只舍入一次，不受影响。两种实现都正确，所以容差应按 \|self\| + \|alpha·other\| 缩放，而不是按结果缩放。
    cases:
      - {shape: [2], alpha: 0.1, self.values: [-1, 1], other.values: [10.000001, 3]}
      - {shape: [4096], alpha: 0.3, values: *wide, matrix: {dtype: [float32, float16, bfloat16]}}
      - {route: AI CPU, shape: [4096], alpha: 0.3, values: *wide, dtype: float64, risky: true}

  near_one:
    title: 接近 1 的 alpha
    purpose: alpha 为 1 时可以省去乘法。fp64 的 1.00000001 转成 fp32 后恰好是 1，可以检验这个判断用的精度。
    principle: >-
      fp32 在 1 右侧的间距是 1.2e-7，而 fp64 能分辨 2.2e-16。若按 fp32 判断，alpha 与 1 的差就被丢掉，误差为 \|alpha − 1\|·\|other\|，比 fp64 的舍入误差大七个数量级。选择快速路径的比较必须在计算类型中进行。
    cases:
      - {route: AI CPU, dtype: float64, shape: [2], self.values: 0, other.values: [1, 1e8], alpha: {value: 1.00000001, dtype: float64}, risky: true}

  promotion:
    title: 混合类型与广播
    purpose: fp16 与 fp32 相加时结果提升为 fp32，但 fp16 输入已经丢失的位不会恢复。
    principle: >-
      fp16 转 fp32 是精确的，但精度由较窄的输入决定：0.1 在 fp16 中已有 2.4e-4 的相对误差。参考值必须由存储后的输入算出，否则会把这部分误算给算子。广播只复制数值，不引入误差。
    cases:
      - self: {shape: [2], dtype: float16, values: [0.1, 1000.1]}
        other: {shape: [2], dtype: float32, values: [-0.1, 0.001]}
      - self: {shape: [2, 1], values: [1, 1e8]}
        other: {shape: [1, 2], values: [1e-3, 1]}
        risky: true

  integers:
    title: 整数溢出
    purpose: 整数加法没有舍入，风险在于和超出类型的范围，或被当作浮点数计算。
    principle: >-
      b 位整数的和按 2ᵇ 取模，接口不报错。2²⁴ + 1 与 2⁵³ + 1 分别是 fp32 与 double 不能表示的最小正整数，可以查出经由浮点数计算的实现。C++ 的有符号溢出是未定义行为，参考实现须用无符号数。
    cases:
      - {dtype: int32, shape: [3], self.values: [2147483647, -2147483648, 16777216], other.values: [1, -1, 1]}
      - {dtype: int8, shape: [2], self.values: [127, 100], other.values: [1, 100]}
      - {dtype: int64, shape: [2], self.values: [9007199254740992, 9223372036854775807], other.values: 1}

  specials:
    title: 特殊值、上溢与次正规数
    purpose: 检查 Inf 与 NaN 的传播、有限输入的上溢，以及次正规数是否保留。
    principle: >-
      Inf 加 −Inf 得 NaN，NaN 参与的加法都得 NaN，比较时须单独判断。fp16 的最大值是 65504，和达到 65520 才舍入为 Inf。次正规数间距固定，相加是精确的，但有的计算单元会把它们清零。
    cases:
      - {shape: [3], self.values: [inf, inf, nan], other.values: [1, -inf, 1]}
      - {shape: [2], self.values: [3e38, -3e38], other.values: [3e38, -3e38]}
      - {shape: [2], dtype: float16, self.values: 65504, other.values: [15, 16]}
      # The tolerance admits a unit that flushes subnormals; the study says whether it does.
      - {shape: [2], values: [1.4e-45, 1e-40], tolerance: {atol: 1e-38}}
