# Scenarios of `opcov precision`. A case has the fields of a case file, plus `route` and `risky`.
format: 1
kind: product
roles: {first: self, second: other}
routes:
  AI Core: 常用的浮点与整数类型
defaults: {api: aclnnMul}
advice: |
  | 类型 | 适用场合 | 主要风险 |
  |---|---|---|
  | fp32 | 一般的乘法 | 连乘时的上溢与下溢 |
  | fp16 | 已归一化的数据 | 范围窄：两个 256 相乘即上溢，两个 1e-4 相乘即为 0 |
  | bf16 | 范围大而精度要求低 | 每次相乘的相对误差可达 0.4% |
  | 整数 | 下标与掩码 | 乘积很快回绕 |

scenarios:
  rounding:
    title: 单次乘法的舍入与 dtype 对比
    purpose: 量级跨越四个数量级的随机因子。
    principle: >-
      两个 p 位有效数的乘积有 2p 位，舍入回 p 位，所以相对误差不超过 u，绝对误差与结果成正比。fp16 的 u 是 fp32 的 8192 倍，bf16 是 65536 倍。16 位数的乘积在 fp32 中是精确的，因此先升到 fp32 再乘不会引入二次舍入。rtol 不应小于输出类型的 u。
    plot: true
    cases:
      - {shape: [4096], values: {mixed: [1e-2, 1e2]}, matrix: {dtype: [float32, float16, bfloat16]}}

  decimals:
    title: 无法精确表示的小数
    purpose: 0.1 与 0.3 都不是有限二进制小数；0.5 与 0.25 用作对照。
    principle: >-
      0.1 × 0.1 不等于 0.01 的最近浮点数：两个因子各带一次量化误差，相对误差在乘法中相加，再加上一次舍入，合计可达 3u。只有最后一项属于算子，所以参考值须由存储后的输入算出。乘以 2 的幂只改变指数，没有误差。
    bits: true
    cases:
      - {shape: [2], self.values: 0.1, other.values: [0.1, 0.3], matrix: {dtype: [float32, float16]}}
      - {shape: [2], self.values: 3, other.values: [0.5, 0.25]}

  near_one:
    title: 1 附近的乘积
    purpose: 因子与 1 只差一两个间距，乘积的二次项落在尾数之外。
    principle: >-
      (1+a)(1+b) = 1 + a + b + ab。a、b 与间距同量级时，ab 被舍去，(1+a)(1−a) 可以恰好得到 1。单次的误差可以忽略，但连乘 n 次后可达 n·u，宜改为对 ln(1+a) 求和。
    cases:
      - {shape: [2], self.values: 1.0000001, other.values: [1.0000001, 0.9999999]}
      - {shape: [2], dtype: float16, self.values: 1.001, other.values: [1.001, 0.999]}

  range:
    title: 上溢与下溢
    purpose: 因子都在范围之内，乘积却不在。
    principle: >-
      乘法使指数相加。fp32 的乘积超过 3.4e38 成为 Inf；低于 1.2e-38 进入次正规区间，有效位逐步减少；低于 7e-46 成为 0。fp16 的对应界限只有 65504、6.1e-5 与 3e-8，256 × 256 就会上溢，而 bf16 的范围与 fp32 相同。atol 会放过所有下溢，须单独检查；连乘宜先缩放或取对数。
    cases:
      - {shape: [2], self.values: [1e20, 1e19], other.values: [1e20, 1e19]}
      - {shape: [2], values: [255, 256], matrix: {dtype: [float16, bfloat16]}}
      # The tolerance admits a unit that flushes subnormals; the study says whether it does.
      - {shape: [2], values: [1e-20, 1e-25], tolerance: {atol: 1e-38}}
      - {shape: [2], dtype: float16, values: [1e-3, 1e-4], tolerance: {atol: 1e-5}}

  promotion:
    title: 混合类型与标量
    purpose: fp16 与 fp32 的张量相乘，以及 fp16 的张量乘 fp32 的标量。
    principle: >-
      混合类型的结果是 fp32，但 fp16 输入已经丢失的位不会恢复。标量不提升结果的类型：若先把它舍入到 fp16，会多一次相对误差为 u 的舍入；若保持 fp32，就只有结果的一次舍入。两种做法都合理，容差须容纳两次舍入。
    cases:
      - self: {shape: [2], dtype: float16, values: [0.1, 1000.1]}
        other: {shape: [2], dtype: float32, values: [10, 0.001]}
      - {api: aclnnMuls, shape: [4096], dtype: float16, self.values: {random: [1, 100]}, other: {value: 0.1, dtype: float32}}

  integers:
    title: 整数溢出
    purpose: 整数乘法没有舍入，风险在于乘积超出类型的范围。
    principle: >-
      b 位整数的乘积按 2ᵇ 取模，接口不报错：int32 的 46341² 变为负数，65536² 变为 0。乘积需要两倍的位宽，可能越界时应先转换为更宽的类型。
    cases:
      - {dtype: int32, shape: [3], values: [46340, 46341, 65536]}
      - {dtype: int8, shape: [2], self.values: [16, -128], other.values: [8, -1]}
      - {dtype: int64, shape: [1], self.values: 3002399751580331, other.values: 3}

  specials:
    title: 特殊值
    purpose: 检查 Inf 与 NaN 的产生和传播。
    principle: 0 × Inf 是 NaN，NaN 乘任何数仍是 NaN，所以用 0 作掩码去不掉 Inf 与 NaN。比较时须单独判断，因为与 NaN 的任何大小比较都为假。
    cases:
      - {shape: [3], self.values: [inf, inf, nan], other.values: [-2, 0, 0]}
