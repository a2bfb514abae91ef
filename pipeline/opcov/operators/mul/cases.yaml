# Written from the documentation, for ascend950.
format: 1
operator: mul
cases:
  - {name: basic, group: 基本功能, shape: [2, 3], self.values: [0, 1, 2, 3, 4, 5], other.values: [1, 1, 1, -2, -2, -2]}

  - name: dtype
    group: 数据类型
    note: 每种支持的类型，覆盖 AI Core 与 AI CPU
    shape: [3, 40]
    matrix:
      api: &every_api [aclnnMul, aclnnMuls, aclnnInplaceMul, aclnnInplaceMuls]
      dtype: [float32, float16, bfloat16, float64, int8, uint8, int16, int32, int64, complex64, complex128]
  - {name: booleans, group: 数据类型, shape: [3, 40], dtype: bool, matrix: {api: [aclnnMul, aclnnInplaceMul]}}
  - name: promotion
    group: 类型推导
    shape: [50]
    matrix:
      self.dtype: [float32, float16, bfloat16, int8]
      other.dtype: [float32, float16, bfloat16, uint8]
  - {name: promotion in place, group: 类型推导, api: aclnnInplaceMul, shape: [50], matrix: {other.dtype: [float16, bfloat16, int32]}}
  - {name: narrower output, group: 类型推导, shape: [50], out.dtype: float16}
  - {name: wider output, group: 类型推导, shape: [50], dtype: int32, out.dtype: float32}
  - name: scalar
    group: 标量
    api: aclnnMuls
    shape: [64]
    matrix:
      dtype: [float32, float16, bfloat16, int32]
      other: [{value: 0, dtype: float32}, {value: -0.1, dtype: float32}, {value: 2.5, dtype: float64}, {value: -3, dtype: int32}]
  - {name: complex scalar, group: 标量, api: aclnnMuls, shape: [16], other: {value: 2+1j, dtype: complex64}, matrix: {dtype: [float32, float16, bfloat16, float64, int32, complex64]}}

  - name: broadcast
    group: 广播
    self.shape: [4, 5, 6]
    matrix:
      other.shape: [[], [6], [5, 1], [4, 1, 6]]
      dtype: [float32, complex128]
  - {name: both broadcast, group: 广播, self.shape: [7, 1], other.shape: [1, 9], matrix: {dtype: [float16, int16]}}
  - {name: broadcast in place, group: 广播, api: aclnnInplaceMul, self.shape: [3, 8], other.shape: [8]}

  - {name: size, group: 形状, matrix: {shape: [[], [1], [33], [4099], [512, 513], [2, 1, 3, 1, 2, 1, 2, 3]]}}
  - {name: empty, group: 空张量, shape: [2, 0, 3], matrix: &apis {api: *every_api}}
  - {name: transposed input, group: 内存布局, shape: [6, 8], self.strides: [1, 6], matrix: *apis}
  - {name: sliced output, group: 内存布局, shape: [6, 8], out: {strides: [20, 2], offset: 3}}
  - {name: NCHW, group: 内存布局, shape: [2, 3, 4, 5], self.format: NCHW, matrix: *apis}

  - name: values
    group: 数值特征
    shape: [200]
    matrix:
      values: [{random: [-10, -0.01]}, {mixed: [1e-2, 1e2]}, 0, special]
      dtype: [float32, float16]
  - {name: overflow, group: 精度场景, shape: [8], values: 1e30, note: 上溢为无穷大}
  - {name: underflow, group: 精度场景, shape: [8], values: 1e-20, note: 下溢为次正规数}
  - {name: near one, group: 精度场景, shape: [8], self.values: 1.0000001, other.values: 0.9999999, note: 乘积舍入到 1}
  - {name: zero times infinity, group: 精度场景, shape: [8], self.values: 0, other.values: inf, note: 结果为 NaN}
  - {name: int32 wraps, group: 精度场景, shape: [8], dtype: int32, values: 100000, note: 整数溢出按位宽回绕}
  - {name: int64 beyond 2^53, group: 精度场景, shape: [8], dtype: int64, values: 2147483647, note: 不得经由 double 计算}

  - {name: null self, group: 异常, shape: [4], self: null, status: 161001, matrix: *apis}
  - {name: null other, group: 异常, shape: [4], other: null, status: 161001, matrix: *apis}
  - {name: null output, group: 异常, shape: [4], out: null, status: 161001, matrix: &with_output {api: [aclnnMul, aclnnMuls]}}
  - {name: unsupported, group: 异常, shape: [4], dtype: uint32, status: 161002, matrix: *apis}
  - {name: unsupported output, group: 异常, shape: [4], out.dtype: uint32, status: 161002, matrix: *with_output}
  - {name: float into an integer output, group: 异常, api: aclnnMuls, shape: [4], out.dtype: int32, status: 161002}
  - {name: output shape differs, group: 异常, shape: [4], out.shape: [5], status: 161002, matrix: *with_output}
  - {name: rank 9, group: 异常, shape: [1, 1, 1, 1, 1, 1, 1, 1, 2], status: 161002}
  - {name: no broadcast, group: 异常, self.shape: [2, 3], other.shape: [4], status: 161002, matrix: {api: [aclnnMul, aclnnInplaceMul]}}
  - {name: in place would grow, group: 异常, api: aclnnInplaceMul, self.shape: [3], other.shape: [2, 3], status: 161002}
