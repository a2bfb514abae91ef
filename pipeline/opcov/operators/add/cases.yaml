# The cases down to the search's are written from the documentation. docs/search.md says how the
# rest were found, and how to find them again.
format: 1
operator: add
cases:
  - {name: basic, group: 基本功能, note: 逐个给出的小例子, shape: [2, 3], self.values: [0, 1, 2, 3, 4, 5], other.values: [1, 1, 1, 2, 2, 2], alpha: 1.5}

  - name: dtype
    group: 数据类型
    note: 每种支持的类型，覆盖 AI Core 与 AI CPU
    shape: [3, 40]
    matrix:
      dtype: [float32, bfloat16, float64, int8, uint8, int16, int32, int64, bool, complex64, complex128]
      alpha: [1, 3]
  # Rounding to float16 can cost 4.9e-4 and the task allows 1e-4, so such sums are exact or small.
  - name: dtype
    group: 数据类型
    shape: [3, 40]
    values: &exact {random: [-4, 4], step: 0.015625}
    matrix: {dtype: [float16], alpha: [1, 3]}
  - name: promotion
    group: 类型推导
    note: 不同类型的输入按规则推导
    shape: [50]
    matrix:
      self.dtype: [float32, bfloat16]
      other.dtype: [float32, float16, uint8, int64]
  - {name: promotion, group: 类型推导, note: 不同类型的输入按规则推导, shape: [50], matrix: {self.dtype: [float16, int8], other.dtype: [float32]}}
  - name: promotion
    group: 类型推导
    note: 不同类型的输入按规则推导
    shape: [50]
    values: *exact
    matrix: {self.dtype: [float16, int8], other.dtype: [float16, uint8, int64]}
  - {name: narrower output, group: 类型推导, note: 输出类型与推导结果不同, shape: [50], values: *exact, out.dtype: float16}
  - {name: wider output, group: 类型推导, note: 输出类型与推导结果不同, shape: [50], dtype: int32, out.dtype: float32}

  - name: api
    group: API 变体
    note: 六个接口
    shape: [4, 9]
    matrix:
      api: &every_api [aclnnAdd, aclnnAdds, aclnnInplaceAdd, aclnnInplaceAdds, aclnnAddV3, aclnnInplaceAddV3]
      dtype: [float32, int32]
      alpha: [1, -2]

  - name: alpha
    group: alpha
    note: 零、负数、小数与大系数
    shape: [64]
    matrix:
      alpha: [0, -1, 0.5, 0.1, 1000]
      dtype: [float32]
  - {name: alpha, group: alpha, note: 零、负数、小数与大系数, shape: [64], values: *exact, matrix: {alpha: [0, -1, 0.5], dtype: [float16]}}
  - {name: alpha, group: alpha, note: 零、负数、小数与大系数, shape: [64], values: {random: [-0.1, 0.1]}, matrix: {alpha: [0.1], dtype: [float16]}}
  - {name: alpha, group: alpha, note: 零、负数、小数与大系数, shape: [64], values: {random: [-2, 2], step: 1}, matrix: {alpha: [1000], dtype: [float16]}}
  - {name: complex alpha, group: alpha, note: 复数系数, shape: [16], dtype: complex64, alpha: 2+1j}

  - name: broadcast
    group: 广播
    note: 单个输入的广播
    self.shape: [4, 5, 6]
    matrix:
      other.shape: [[], [1], [6], [5, 1], [4, 1, 6]]
      dtype: [float32, float64]
  - {name: both broadcast, group: 广播, note: 两个输入同时广播, self.shape: [7, 1], other.shape: [1, 9], values: *exact, matrix: {dtype: [float16, int16], alpha: [1, 2]}}
  - {name: broadcast in place, group: 广播, note: 原地接口的广播, api: aclnnInplaceAdd, self.shape: [3, 8], other.shape: [8]}
  - {name: rank 8, group: 广播, note: 文档允许的最大维数, self.shape: [2, 1, 3, 1, 2, 1, 2, 3], other.shape: [2, 1, 2, 1, 3, 2, 1]}

  - {name: size, group: 形状, note: 从标量到多核切分的规模, matrix: {shape: [[], [1], [33], [4099], [512, 513]]}}
  - {name: empty, group: 空张量, note: 空张量应直接成功, shape: [2, 0, 3], matrix: &apis {api: *every_api}}
  - {name: transposed input, group: 内存布局, note: 非连续的输入, shape: [6, 8], self.strides: [1, 6], matrix: {api: [aclnnAdd, aclnnAdds, aclnnInplaceAdd]}}
  - {name: sliced output, group: 内存布局, note: 带步长与偏移的输出，间隙不得被改写, shape: [6, 8], out: {strides: [20, 2], offset: 3}}

  - name: values
    group: 数值特征
    note: 全正、全负、大小数混合、零与特殊值
    shape: [200]
    matrix:
      values: [{random: [0.01, 10]}, {random: [-10, -0.01]}, {mixed: [1e-4, 1e4]}, 0, special]
      dtype: [float32]
  - name: values
    group: 数值特征
    note: 全正、全负、大小数混合、零与特殊值
    shape: [200]
    matrix:
      values: [{random: [0.01, 10], step: 0.015625}, {random: [-10, -0.01], step: 0.015625}, {mixed: [1e-4, 0.1]}, 0, special]
      dtype: [float16]
  - {name: absorption, group: 精度场景, shape: [8], self.values: 1e10, other.values: 1e-5, note: 大数吞没小数}
  - {name: cancellation, group: 精度场景, shape: [8], self.values: 1.0000001, other.values: -1, note: 相近的数相消}
  - {name: overflow, group: 精度场景, shape: [8], dtype: float16, values: 60000, note: 上溢为无穷大}
  - {name: int32 wraps, group: 精度场景, shape: [8], dtype: int32, values: 2147483647, note: 整数溢出按位宽回绕}
  - {name: int64 beyond 2^53, group: 精度场景, shape: [8], dtype: int64, values: 9007199254740993, note: 不得经由 double 计算}

  - {name: null self, group: 异常, note: 空指针, shape: [4], self: null, status: 161001, matrix: *apis}
  - {name: null other, group: 异常, note: 空指针, shape: [4], other: null, status: 161001, matrix: *apis}
  - {name: null alpha, group: 异常, note: 空指针, shape: [4], alpha: null, status: 161001, matrix: *apis}
  - {name: null output, group: 异常, note: 空指针, shape: [4], out: null, status: 161001, matrix: &with_output {api: [aclnnAdd, aclnnAdds, aclnnAddV3]}}
  - {name: unsupported, group: 异常, note: 不支持的类型, shape: [4], dtype: uint32, status: 161002, matrix: *with_output}
  - {name: float into an integer output, group: 异常, note: 结果无法转换为输出类型, shape: [4], out.dtype: int32, status: 161002, matrix: *with_output}
  - {name: float alpha for integers, group: 异常, note: alpha 无法转换为推导后的类型, shape: [4], dtype: int32, alpha: 0.5, status: 161002, matrix: *with_output}
  - {name: output shape differs, group: 异常, note: 形状不符, shape: [4], out.shape: [5], status: 161002, matrix: *with_output}
  - {name: rank 9, group: 异常, note: 维数超限, shape: [1, 1, 1, 1, 1, 1, 1, 1, 2], status: 161002, matrix: *with_output}
  - {name: no broadcast, group: 异常, note: 形状无法广播, self.shape: [2, 3], other.shape: [4], status: 161002, matrix: {api: [aclnnAdd, aclnnInplaceAdd]}}
  - {name: in place would grow, group: 异常, note: 形状无法广播, api: aclnnInplaceAdd, self.shape: [3], other.shape: [2, 3], status: 161002}
  - {name: self outside its storage, group: 异常, shape: [8], self: &outside {strides: [2], storage: 8}, status: refused, note: &why 步长超出存储范围；文档未规定错误码, matrix: {api: [aclnnAdd, aclnnAdds], alpha: [1, 2]}}
  - {name: other outside its storage, group: 异常, shape: [8], other: *outside, status: refused, note: *why, matrix: {api: [aclnnAdd, aclnnAddV3], alpha: [1, 2]}}

  # Found by `opcov search` on ops-math v9.0.0, to whose lines the notes refer.
  - name: 'search: aclnnAdd float32 [24] float16 [24]'
    values: *exact
    api: aclnnAdd
    shape: [24]
    dtype: float32
    other: {dtype: float16}
    alpha: {value: 0.5, dtype: float16}
    out: {dtype: float16}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add.cpp:352; aicore, no tiling key'
  - name: 'search: aclnnAdd complex128 [24] complex128 [0, 24]'
    api: aclnnAdd
    shape: [24]
    dtype: complex128
    other: {shape: [0, 24]}
    alpha: {value: 1, dtype: complex128}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add.cpp:332; nothing to compute'
  - name: 'search: aclnnAddV3 int8 [24]'
    api: aclnnAddV3
    shape: [24]
    dtype: int8
    self: {value: 0, dtype: int8}
    alpha: {value: 2, dtype: int8}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 4 lines, 6 branches from aclnn_add_v3.cpp:203; aicore, tiling key 2'
  - name: 'search: aclnnAdds bool [24] float16 [24]'
    api: aclnnAdds
    shape: [24]
    dtype: bool
    other: {value: 1, dtype: bool}
    alpha: {value: 0, dtype: bool}
    out: {dtype: float16}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 8 lines, 20 branches from aclnn_add.cpp:529; aicore, tiling key 2'
  - name: 'search: aclnnAdds bool [24] float32 [24]'
    api: aclnnAdds
    shape: [24]
    dtype: bool
    self: {format: NCHW}
    other: {value: 1, dtype: bool}
    alpha: {value: 1, dtype: bool}
    out: {dtype: float32}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 5 lines, 15 branches from aclnn_add.cpp:572; aicore, tiling key 2'
  - name: 'search: aclnnAdds uint8 [24] float64 [24]'
    api: aclnnAdds
    shape: [24]
    dtype: uint8
    other: {value: 0, dtype: float64}
    alpha: {value: 0, dtype: float64}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 4 branches from aclnn_add.cpp:524; aicpu, no tiling key'
  - name: 'search: aclnnAdds bool [24] complex128 [24]'
    api: aclnnAdds
    shape: [24]
    dtype: bool
    other: {value: 1, dtype: complex64}
    alpha: {value: 0, dtype: bool}
    out: {dtype: complex128}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 1 line, 2 branches from aclnn_add.cpp:518; aicore, tiling key 2'
  - name: 'search: aclnnAdds complex64 [24]'
    api: aclnnAdds
    shape: [24]
    dtype: complex64
    other: {value: 2+1j, dtype: complex64}
    alpha: {value: 0, dtype: complex64}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add.cpp:517; aicore, tiling key 2'
  - name: 'search: aclnnAdds bool [24] float32 [24]'
    api: aclnnAdds
    shape: [24]
    dtype: bool
    other: {value: 0, dtype: bool}
    alpha: {value: 1, dtype: bool}
    out: {dtype: float32}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add.cpp:629; aicore, tiling key 2'
  - name: 'search: aclnnAdds uint8 [24] float32 [24]'
    api: aclnnAdds
    shape: [24]
    dtype: uint8
    other: {value: 0, dtype: float64}
    alpha: {value: 0, dtype: float64}
    out: {dtype: float32}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add.cpp:524; aicore, no tiling key'
  - name: 'search: aclnnInplaceAdd float32 [8, 3] bfloat16 [8, 3]'
    api: aclnnInplaceAdd
    shape: [8, 3]
    dtype: float32
    other: {dtype: bfloat16, format: NHWC}
    alpha: {value: 1, dtype: int64}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 1 line, 6 branches from aclnn_add.cpp:289; aicore, tiling key 1'
  - name: 'search: aclnnInplaceAdd float16 [24] float32 [24]'
    values: *exact
    api: aclnnInplaceAdd
    shape: [24]
    dtype: float16
    other: {dtype: float32}
    alpha: {value: 2, dtype: float32}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add.cpp:352; aicore, no tiling key'
  - name: 'search: aclnnInplaceAdd uint8 [24]'
    api: aclnnInplaceAdd
    shape: [24]
    dtype: uint8
    self: {format: NHWC}
    alpha: {value: 2, dtype: uint8}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add.cpp:288; aicore, tiling key 1'
  - name: 'search: aclnnInplaceAdds bool [24]'
    api: aclnnInplaceAdds
    shape: [24]
    dtype: bool
    other: {value: 0, dtype: bool}
    alpha: {value: 0, dtype: bool}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add.cpp:629; aicore, tiling key 2'
  - name: 'search: aclnnInplaceAdds bool [24]'
    api: aclnnInplaceAdds
    shape: [24]
    dtype: bool
    other: {value: 1, dtype: bool}
    alpha: {value: 1, dtype: int64}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add.cpp:628; aicore, tiling key 2'
  - name: 'search: aclnnInplaceAdd bool [0]'
    api: aclnnInplaceAdd
    shape: [0]
    dtype: bool
    alpha: {value: 0, dtype: float64}
    status: 161002
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 18 branches from aclnn_add.cpp:214; refused'
  - name: 'search: aclnnInplaceAddV3 null other null executor'
    api: aclnnInplaceAddV3
    self: {value: 2, dtype: int32}
    other: null
    alpha: {value: 2, dtype: int32}
    executor: null
    status: 161001
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add_v3.cpp:166; refused'
  - name: 'search: aclnnAdd float64 [] uint16 []'
    api: aclnnAdd
    shape: []
    dtype: float64
    other: {dtype: uint16}
    alpha: {value: 1, dtype: uint16}
    out: {dtype: uint16}
    status: 161002
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 18 branches from aclnn_add.cpp:277; refused'
  - name: 'search: aclnnInplaceAdd complex64 [] null executor'
    api: aclnnInplaceAdd
    shape: []
    dtype: complex64
    alpha: {value: 1, dtype: complex64}
    executor: null
    status: 161001
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add.cpp:322; refused'
  - name: 'search: aclnnInplaceAddV3 int8 []'
    api: aclnnInplaceAddV3
    shape: []
    dtype: int8
    self: {value: 2, dtype: float64}
    alpha: {value: -1, dtype: int8}
    status: 161002
    group: 覆盖率搜索
    found_by: search
    note: 'adds 1 line, 3 branches from aclnn_add_v3.cpp:133; refused'
  - name: 'search: aclnnInplaceAdds bfloat16 [] null workspace_size'
    api: aclnnInplaceAdds
    shape: []
    dtype: bfloat16
    other: {value: 2, dtype: bfloat16}
    alpha: {value: 0, dtype: bfloat16}
    workspace_size: null
    status: 161001
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add.cpp:562; refused'
  - name: 'search: aclnnInplaceAdds bool [4]'
    api: aclnnInplaceAdds
    shape: [4]
    dtype: bool
    other: {value: 0, dtype: uint16}
    alpha: {value: 0.1, dtype: float16}
    status: 161002
    group: 覆盖率搜索
    found_by: search
    note: 'adds 2 lines, 16 branches from aclnn_add.cpp:206; refused'
  - name: 'search: aclnnInplaceAddV3 float32 [6]'
    api: aclnnInplaceAddV3
    shape: [6]
    dtype: float32
    self: {value: 0.1, dtype: complex128}
    alpha: {value: 1, dtype: float32}
    status: 161002
    group: 覆盖率搜索
    found_by: search
    note: 'adds 1 line, 1 branch from aclnn_add_v3.cpp:122; refused'
  - name: 'search: aclnnAdd float16 [24] float16 [1, 1, 1, 1, 1, 1, 1, 1, 24]'
    api: aclnnAdd
    shape: [24]
    dtype: float16
    other: {shape: [1, 1, 1, 1, 1, 1, 1, 1, 24]}
    alpha: {value: 1, dtype: float16}
    out: {shape: [24]}
    status: 161002
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 4 branches from aclnn_add.cpp:252; refused'
  - name: 'search: aclnnAddV3 int8 [1] float32 [24]'
    api: aclnnAddV3
    shape: [1]
    dtype: int8
    self: {value: 0, dtype: float64}
    alpha: {value: -1, dtype: int8}
    out: {shape: [24], dtype: float32}
    status: 161002
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add_v3.cpp:128; refused'
  - name: 'search: aclnnAddV3 int8 [24] again'
    api: aclnnAddV3
    shape: [24]
    dtype: int8
    self: {value: 0, dtype: int8}
    alpha: {value: 2, dtype: int8}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add_v3.cpp:166; aicore, tiling key 2'
  - name: 'search: aclnnAdds bool [24] float16 [24] again'
    api: aclnnAdds
    shape: [24]
    dtype: bool
    other: {value: 1, dtype: bool}
    alpha: {value: 0, dtype: bool}
    out: {dtype: float16}
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_add.cpp:562; aicore, tiling key 2'
