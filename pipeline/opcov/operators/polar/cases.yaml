# The first sixteen follow the self-test report that came with the operator. It gives no shapes
# for its cases 9 to 16, so those are ours.
format: 1
operator: polar
defaults:
  group: 基础
  input: {values: {random: [-10, 10]}}
cases:
  - {name: same shape, shape: [2, 6, 10], note: 同 shape}
  - {name: low to high, input.shape: [4, 1, 8], angle.shape: [4, 5, 8], note: 广播：低维到高维}
  - {name: single input, input.shape: [1], angle.shape: [3, 4, 5], note: 广播：标量 input}
  - {name: both ways, input.shape: [8, 1], angle.shape: [1, 7], note: 广播：双向}
  - {name: 16M elements, shape: [4096, 4096], note: 大 shape，所有核参与}
  - {name: unaligned, shape: [3, 5, 17, 269], note: 高维，末轴非 32 字节对齐}
  - {name: one element, shape: [1], note: 单元素}
  - name: large angles
    shape: [64, 1024]
    input.values: {random: [-2, 2]}
    angle.values: {random: [0, 100]}
    note: 大角度的范围归约

  - {name: rank 8, group: 泛化, shape: [2, 3, 2, 2, 3, 2, 2, 5], note: 8 维同 shape}
  - name: middle axis
    group: 泛化
    input.shape: [2, 3, 1, 4, 5]
    angle.shape: [2, 3, 6, 4, 5]
    note: 5 维，中间轴广播
  - name: several axes both ways
    group: 泛化
    input.shape: [3, 1, 5, 1]
    angle.shape: [1, 4, 1, 6]
    note: 双向多轴广播
  - name: single input, rank 6 angle
    group: 泛化
    input.shape: [1]
    angle.shape: [2, 3, 4, 2, 3, 5]
    note: 标量 input 与高维 angle
  - name: negative magnitude
    group: 泛化
    shape: [16, 33]
    input.values: {random: [-10, -0.1]}
    note: 负的模长
  - name: large negative angles
    group: 泛化
    shape: [32, 257]
    input.values: {random: [-2, 2]}
    angle.values: {random: [-100, -10]}
    note: 大的负角度
  - name: unaligned broadcast
    group: 泛化
    input.shape: [7, 1, 13]
    angle.shape: [7, 9, 13]
    note: 末轴非对齐且广播
  - name: long vector, single angle
    group: 泛化
    input.shape: [100003]
    angle.shape: [1]
    note: 大向量与标量

  - name: rank 8 broadcast
    group: 边界
    input.shape: [2, 1, 2, 1, 3, 1, 2, 1]
    angle.shape: [1, 3, 1, 2, 1, 2, 1, 5]
    note: 8 维，每个轴都广播
  - {name: rank 0, group: 边界, shape: [], note: 0 维张量}
  - {name: empty, group: 边界, shape: [2, 0, 3], note: 空张量}
  - name: on the axes
    group: 边界
    shape: [5]
    angle.values: [0, 1.5707963, 3.1415927, -1.5707963, -3.1415927]
    note: 角度落在坐标轴上
  - {name: transposed, group: 边界, shape: [6, 10], input.strides: [1, 6], note: 非连续输入}

  - {name: null input, group: 异常, shape: [4], input: null, status: 161001, note: 空指针}
  - {name: null angle, group: 异常, shape: [4], angle: null, status: 161001, note: 空指针}
  - {name: null output, group: 异常, shape: [4], out: null, status: 161001, note: 空指针}
  - {name: float16 inputs, group: 异常, shape: [4], dtype: float16, status: 161002, note: 不支持的类型}
  - {name: real output, group: 异常, shape: [4], out.dtype: float32, status: 161002, note: 输出不是复数}
  - name: no broadcast
    group: 异常
    input.shape: [3]
    angle.shape: [4]
    status: 161002
    note: shape 无法广播
  - {name: wrong output shape, group: 异常, shape: [4], out.shape: [5], status: 161002, note: 输出 shape 不符}
  - {name: rank 9, group: 异常, shape: [1, 1, 1, 1, 1, 1, 1, 1, 2], status: 161002, note: 超过 8 维}
