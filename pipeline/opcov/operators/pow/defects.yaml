# What reading the source adds to a defect. The report shows one only where the run reproduces it
# and the measured sources hold its `line` and `evidence`.
format: 1
defects:
  - title: 接近 1 的标量底数被当作 1，结果错误
    scenario: near_one
    line: static_cast<float>(self->ToFloat()) == 1.0
    outputs: [1]
    cause: >-
      `aclnnPowScalarTensor` 把底数转成 float 再与 1 比较，相等就直接用 1 填充输出。fp64 的 1.00000001 转换后恰好是 1，而它的 1e8 次幂约为 e。
    remedy: 在计算类型中比较，即 fp64 使用 `ToDouble()`。
  - title: 接近 2 的标量指数被当作 2，结果错误
    scenario: near_two
    line: static_cast<float>(exponent->ToFloat()) == SQUARE_EXP
    outputs: [100]
    not_on: [ascend950]
    cause: >-
      `aclnnPowTensorScalar` 把指数转成 float 再与 2 比较，相等就改用平方。在非 RegBase 的芯片上这也用于 fp64，而 2.00000001 转换后恰好是 2。
    remedy: 在计算类型中比较，即 fp64 使用 `ToDouble()`。
