# Scenarios of `opcov precision`. A case has the fields of a case file, plus `route`, `risky` and `not_on`.
format: 1
kind: scan
roles: {input: self, axis: dim, exclusive: exclusive, reverse: reverse}
routes:
  AI Core: fp32、fp16、bf16 与 int32 的一般形状
  Cube: aclnnCumsum 的 fp32、fp16、bf16，沿最后一维累加，该维不短于 512 且其余各维之积不小于 12800
  AI CPU: fp64 等其余类型，在 910 系列上还有 int8 与 int64
defaults: {dim: -1}
advice: |
  | 类型 | 适用场合 | 主要风险 |
  |---|---|---|
  | fp32 | 一般的前缀和 | 顺序累加的误差随长度增长；量级相差 2²⁴ 以上的加数被吞没 |
  | fp16 | 和不超过 65504、三位有效数字够用 | 上溢；2048 以上连整数也不能逐个表示 |
  | bf16 | 范围大、两位有效数字够用 | 256 以上相邻的前缀和难以区分 |
  | 整数 | 计数与下标 | 静默回绕，长序列宜用 int64 |

scenarios:
  growth:
    title: 误差随序列长度的增长
    purpose: 0.1 不是有限二进制小数，几乎每次加法都要舍入；1.0 用作对照；随机数代表一般的数据。
    principle: >-
      第 k 次加法的误差不超过 u·\|sₖ\|，sₖ 是当时的部分和。顺序累加同号常数时，sₖ 随 k 增长且舍入方向长期一致，误差可达 u·\|x\|·n²/2，即相对误差约为 n·u；这就是“误差 ≈ n·ε”的含义。树形扫描中每个输出只经过 ⌈log₂n⌉ 次舍入，误差降到 u·\|x\|·n·log₂n 以内。随机数的误差彼此部分抵消，远低于理论界。10000 个 1.0 的部分和都是小于 2²⁴ 的整数，fp32 下**没有**误差，不能用来观察累积。长序列宜用树形或分块累加。
    plot: true
    contrast: true
    cases:
      - {values: 0.1, matrix: {shape: [[100], [1000], [10000]]}}
      - {values: 1.0, shape: [10000]}
      - {values: {random: [-10, 10]}, shape: [10000]}
      - {route: Cube, not_on: ascend950, values: 0.1, matrix: {shape: [&cube [12800, 512], [12800, 1024]]}}
      - {route: Cube, not_on: ascend950, values: {random: [-10, 10]}, shape: [12800, 1024]}

  dtypes:
    title: fp32、fp16 与 bf16 的对比
    purpose: 同样的输入以不同类型存储，比较误差的量级。
    principle: >-
      fp16 的 u 是 fp32 的 8192 倍，bf16 是 65536 倍，误差是否按此放大取决于累加器。若用 fp32 累加，16 位输出只承受最后一次舍入，误差不再累积。若用 16 位顺序累加，加数不足间距的一半后和就停止增长：fp16 的 0.1 停在 256，bf16 停在 32。16 位类型适合存储，不适合作累加器。
    plot: true
    contrast: true
    cases:
      - {values: 0.1, shape: [10000], matrix: {dtype: [float32, float16, bfloat16]}}
      - {route: AI CPU, values: 0.1, shape: [10000], dtype: float64}
      - {route: Cube, not_on: ascend950, values: 0.1, shape: *cube, dtype: bfloat16}
      # One fp16 call on this route has been seen to hang.
      - {route: Cube, not_on: ascend950, values: 0.1, shape: *cube, dtype: float16, risky: true}

  magnitudes:
    title: 大小数混合
    purpose: 观察小数的贡献是否被大数吞没。1e8 超出 fp16 的范围，所以 fp16 改用 1000 与 0.001。
    principle: >-
      相加前要对阶，小数移出尾数的位被舍去。1e8 附近相邻 fp32 数相距 8，不足 4 的加数单独加上去不留痕迹；1e-6 与 1e8 相差约 46 个二进制位，而有效位只有 24 位。小数若先彼此相加就能保留下来，所以结果取决于求和顺序。量级悬殊的数据宜先加小数，或用 Kahan 补偿求和。
    cases:
      - {values: {repeat: [1e8, 1e-6]}, shape: [10000]}
      - {values: {first: [1000], constant: 0.001}, shape: [10000], dtype: float16}
      - {values: &giant_first {first: [1e8], constant: 1}, shape: [512]}
      - {route: Cube, not_on: ascend950, values: *giant_first, shape: *cube}

  signs:
    title: 正负交替与抵消
    purpose: 大数反复加入又抵消，结果很小，而各项的绝对值之和很大。
    principle: >-
      减法本身是精确的，但它消去高位之后，此前的舍入误差成了结果的主要部分：绝对误差没有变大，相对误差却被放大了条件数 Σ\|x\|/\|Σx\| 倍。此时相对误差与 ULP 都不适合验收，容差应按 Σ\|x\| 缩放。
    cases:
      - {values: {repeat: [0.1, -0.1]}, shape: [10000]}
      - {values: &cancelling {repeat: [1e8, 1, -1e8, 0]}, shape: [512]}
      # What is left after cancelling records the order of the sum, even in 16 bits.
      - values: {repeat: [0.0137, 30000, 0.0071, -0.0113, -30000, 0.0029, -0.0171, -5000, 0.0047, 5000, 0.0011]}
        shape: [2992]
        matrix: {dtype: [float16, bfloat16]}
      - {route: Cube, not_on: ascend950, values: *cancelling, shape: *cube}

  modes:
    title: exclusive 与 reverse
    purpose: 大数位于序列开头，比较 aclnnCumsumV2 的四种模式。
    principle: >-
      exclusive 只把结果错开一位，误差的量级不变。reverse 改变了求和顺序：正向时每个输出都含大数，都按大数处的间距舍入；反向时小数先彼此相加，最后才遇到大数。因此正向结果不能用来推算反向结果，参考实现须按同一方向求和。
    cases:
      - api: aclnnCumsumV2
        values: {first: [1e6], constant: 0.1}
        shape: [10000]
        matrix: {exclusive: [false, true], reverse: [false, true]}

  integers:
    title: 整数溢出
    purpose: 整数加法没有舍入，风险在于部分和超出类型的范围。
    principle: >-
      b 位整数的和按 2ᵇ 取模，接口不报错。取模满足结合律，所以结果与顺序无关，应精确比较；参考实现不能经由 double，它在 2⁵³ 以上会丢位。可能越界时应通过 dtype 参数选用更宽的类型。
    cases:
      - {dtype: int32, shape: [3], values: [2147483647, 1, -1]}
      - {route: AI CPU, not_on: ascend950, dtype: int8, shape: [4], values: [100, 27, 1, 100], risky: true}
      - {route: AI CPU, not_on: ascend950, dtype: int64, shape: [2], values: [9007199254740992, 1], risky: true}

  specials:
    title: 特殊值、上溢与次正规数
    purpose: 检查 Inf 与 NaN 的传播、有限输入的上溢，以及最小的次正规数。
    principle: >-
      Inf 或 NaN 一旦出现就影响其后的全部输出，Inf 加 −Inf 得 NaN。fp16 从 65520 起舍入为 Inf，所以 1e8 在存入时就已是 Inf；范围不够时应改用 bf16 或 fp32。
    cases:
      - {shape: [4], values: [1, inf, -inf, 1]}
      - {shape: [3], values: [30000, 30000, 30000], dtype: float16}
      - {shape: [3], values: [1e-6, 1e8, 1e-6], dtype: float16}
      # The tolerance admits a unit that flushes subnormals; the study says whether it does.
      - {shape: [2], values: 1.4e-45, tolerance: &tiny {atol: 1e-38}}
      - {route: Cube, not_on: ascend950, shape: *cube, values: 1.4e-45, tolerance: *tiny}
