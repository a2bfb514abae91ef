# Scenarios of `opcov precision`. A case has the fields of a case file, plus `route` and `risky`.
format: 1
kind: scan
roles: {input: self, axis: dim, exclusive: exclusive, reverse: reverse}
routes:
  AI Core: fp32、fp16、bf16 与 int32 的一般形状
  Cube: aclnnCumsum 的 fp32、fp16、bf16，沿最后一维累加，该维不短于 512 且其余各维之积不小于 12800
  AI CPU: fp64、int8、int64 等其余类型
defaults: {dim: -1}

scenarios:
  growth:
    title: 误差随序列长度的增长
    purpose: 0.1 不是有限二进制小数，几乎每次加法都要舍入；1.0 的部分和在 2²⁴ 以内都能精确表示，用作对照；均匀随机数的舍入方向不定，代表一般的数据。
    plot: true
    contrast: true
    cases:
      - {values: 0.1, matrix: {shape: [[100], [1000], [10000]]}}
      - {values: 1.0, shape: [10000]}
      - {values: {random: [-10, 10]}, shape: [10000]}
      - {route: Cube, values: 0.1, matrix: {shape: [[12800, 512], [12800, 1024]]}}
      - {route: Cube, values: 1.0, shape: &cube [12800, 512]}
      - {route: Cube, values: {random: [-10, 10]}, shape: [12800, 1024]}

  dtypes:
    title: fp32、fp16 与 bf16 的对比
    purpose: 同样的输入以不同类型存储。fp16 的机器精度是 fp32 的 8192 倍，bf16 是 65536 倍；误差是否按这个比例放大，取决于核函数用什么类型累加。
    plot: true
    contrast: true
    cases:
      - {values: 0.1, shape: [10000], matrix: {dtype: [float32, float16, bfloat16]}}
      - {values: 1.0, shape: [10000], matrix: {dtype: [float16, bfloat16]}}
      - {route: AI CPU, values: 0.1, shape: [10000], dtype: float64}
      - {route: Cube, values: 0.1, shape: *cube, dtype: bfloat16}
      # One fp16 call on this route has been seen to hang.
      - {route: Cube, values: 0.1, shape: *cube, dtype: float16, risky: true}

  magnitudes:
    title: 大小数混合
    purpose: 1e8 附近相邻 fp32 数的间距是 8，更小的加数能否留下痕迹，取决于它们是否先彼此相加。1e8 超出 fp16 的范围，所以 fp16 改用 1000 与 0.001。
    cases:
      - {values: {repeat: [1e8, 1e-6]}, shape: [10000], matrix: {dtype: [float32, bfloat16]}}
      - {values: {first: [1000], constant: 0.001}, shape: [10000], dtype: float16}
      - {values: &giant_first {first: [1e8], constant: 1}, shape: [512]}
      - {route: Cube, values: *giant_first, shape: *cube}

  signs:
    title: 正负交替与抵消
    purpose: 大数反复加入又抵消，结果很小而 Σ|x| 很大。抵消后剩下的低位记录了加法的顺序，因此这组输入也用来辨识 16 位类型的累加方式。
    cases:
      - {values: {repeat: [0.1, -0.1]}, shape: [10000]}
      - {values: &cancelling {repeat: [1e8, 1, -1e8, 0]}, shape: [512]}
      - values: &spikes
          repeat: [0.0137, 30000, 0.0071, -0.0113, -30000, 0.0029, -0.0171, -5000, 0.0047, 5000, 0.0011]
        shape: [3000]
        matrix: {dtype: [float16, bfloat16]}
      - {route: Cube, values: *cancelling, shape: *cube}
      - {route: Cube, values: *spikes, shape: *cube, dtype: bfloat16}
      - {route: Cube, values: *spikes, shape: *cube, dtype: float16, risky: true}

  modes:
    title: exclusive 与 reverse
    purpose: 大数位于序列开头：正向累加时所有小数都加在它上面，反向累加时小数先彼此相加，最后才遇到它。这两个属性只有 aclnnCumsumV2 提供，而该接口不走 Cube 路径。
    cases:
      - api: aclnnCumsumV2
        values: {first: [1e6], constant: 0.1}
        shape: [10000]
        matrix: {exclusive: [false, true], reverse: [false, true]}

  integers:
    title: 整数溢出
    purpose: 整数加法没有舍入，风险在于部分和超出类型的范围。
    cases:
      - {dtype: int32, shape: [4], values: [2147483646, 1, 1, -1]}
      - {route: AI CPU, dtype: int8, shape: [4], values: [100, 27, 1, 100], risky: true}
      - {route: AI CPU, dtype: int64, shape: [3], values: [9007199254740992, 1, 9223372036854775807], risky: true}

  specials:
    title: 特殊值、上溢与次正规数
    purpose: 前缀和会把一个 Inf 或 NaN 带给其后的所有输出；部分和也可能在输入都有限时上溢。
    cases:
      - {shape: [5], values: [1, inf, 1, -inf, 1]}
      - {shape: [3], values: [1, nan, 1]}
      - {shape: [3], values: [30000, 30000, 30000], dtype: float16}
      - {shape: [3], values: [1e-6, 1e8, 1e-6], dtype: float16}
      # The tolerance admits a unit that flushes subnormals; the study says whether it does.
      - {shape: [3], values: 1.4e-45, tolerance: &tiny {atol: 1e-38}}
      - {route: Cube, shape: *cube, values: 1.4e-45, tolerance: *tiny}
