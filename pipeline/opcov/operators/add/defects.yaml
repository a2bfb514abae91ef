# What reading the source adds to a defect. The report shows one only where the run reproduces it
# and the measured sources hold its `line` and `evidence`.
format: 1
defects:
  - title: 接近 1 的 alpha 被忽略，结果错误
    scenario: near_one
    line: return !(alpha->ToFloat() > 1 || alpha->ToFloat() < 1);
    outputs: [1, 100000000]
    not_on: [ascend950]
    cause: >-
      在非 RegBase 的芯片上，`IsEqualToOne` 把 alpha 转成 float 再与 1 比较，相等就跳过乘法。fp64 的 1.00000001 转换后恰好是 1。
    remedy: 在计算类型中比较；同一函数的 RegBase 分支已经这样做了。
