# Written from the documentation, for ascend950.
format: 1
operator: pow
cases:
  - {name: basic, group: 基本功能, shape: [2, 3], self.values: [0, 1, 2, 3, 4, 5], exponent.values: [1, 2, 3, 2, 0.5, -1]}

  - name: dtype
    group: 数据类型
    note: 每种支持的类型，覆盖 AI Core 与 AI CPU
    shape: [3, 40]
    matrix:
      api: [aclnnPowTensorTensor, aclnnPowTensorScalar, aclnnPowScalarTensor]
      dtype: [float32, float16, bfloat16, float64, int8, uint8, int16, int32, int64, complex64, complex128]
  - name: api
    group: API 变体
    note: 七个接口
    shape: [4, 9]
    matrix:
      api: &every_api [aclnnPowTensorTensor, aclnnInplacePowTensorTensor, aclnnPowTensorScalar, aclnnInplacePowTensorScalar, aclnnPowScalarTensor, aclnnExp2, aclnnInplaceExp2]
      dtype: [float32, bfloat16]
  - {name: exp2 of integers, group: 类型推导, api: aclnnExp2, shape: [8], dtype: int32, out.dtype: float32}
  - name: promotion
    group: 类型推导
    shape: [50]
    matrix:
      self.dtype: [float32, float16, int8, bool]
      exponent.dtype: [float32, uint8]
  - {name: narrower output, group: 类型推导, shape: [50], out.dtype: float16}
  - {name: complex exponent, group: 类型推导, api: aclnnPowTensorScalar, shape: [16], exponent: {value: 2+1j, dtype: complex64}, matrix: {dtype: [float32, float64, int32]}}

  - name: exponent
    group: 特殊指数
    note: 平方、开方与倒数各有专门的 kernel 或分支
    api: aclnnPowTensorScalar
    shape: [64]
    matrix:
      exponent: [0, 1, 2, 3, 0.5, -0.5, -1, -2, 2.7]
      dtype: [float32, float16]
  - {name: integer square, group: 特殊指数, api: aclnnPowTensorScalar, shape: [64], exponent: 2, matrix: {dtype: [int8, int32, int64]}}
  - {name: base one, group: 特殊指数, api: aclnnPowScalarTensor, self: 1, matrix: {shape: [[], [4, 5]], dtype: [float32, int64]}}

  - name: broadcast
    group: 广播
    self.shape: [4, 5, 6]
    matrix:
      exponent.shape: [[], [6], [5, 1], [4, 1, 6]]
      dtype: [float32, float64]
  - {name: both broadcast, group: 广播, self.shape: [7, 1], exponent.shape: [1, 9], matrix: {dtype: [float16, int16]}}

  - {name: size, group: 形状, matrix: {shape: [[], [1], [33], [4099], [512, 513], [2, 1, 3, 1, 2, 1, 2, 3]]}}
  - {name: empty, group: 空张量, shape: [2, 0, 3], matrix: &apis {api: *every_api}}
  - {name: transposed input, group: 内存布局, shape: [6, 8], self.strides: [1, 6], matrix: {api: [aclnnPowTensorTensor, aclnnInplacePowTensorScalar]}}
  - {name: sliced output, group: 内存布局, shape: [6, 8], out: {strides: [20, 2], offset: 3}}
  - {name: NCHW, group: 内存布局, api: aclnnPowTensorScalar, shape: [2, 3, 4, 5], self.format: NCHW}

  - {name: negative base, group: 数值特征, shape: [6], self.values: -1.5, exponent.values: [1, 2, 3, -1, -2, 0.5], note: 奇次幂保留符号，小数次幂为 NaN, matrix: &routes {dtype: [float32, float64]}}
  - {name: zero base, group: 数值特征, shape: [3], self.values: 0, exponent.values: [0, 2, -1], matrix: *routes}
  - {name: special base, group: 数值特征, shape: [64], self.values: special, exponent.values: 3, matrix: *routes}
  - {name: overflow, group: 精度场景, shape: [8], self.values: 10, exponent.values: 39, note: 上溢为无穷大}
  - {name: underflow, group: 精度场景, shape: [8], self.values: 10, exponent.values: -40, note: 下溢为次正规数}
  - {name: near one, group: 精度场景, shape: [8], self.values: 1.0001, exponent.values: 100000, note: 大指数放大底数的误差}
  - {name: int32 wraps, group: 精度场景, shape: [8], dtype: int32, self.values: 3, exponent.values: 21, note: 整数溢出按位宽回绕}
  - {name: int64 beyond 2^53, group: 精度场景, shape: [8], dtype: int64, self.values: 3, exponent.values: 39, note: 不得经由 double 计算}

  - {name: null self, group: 异常, shape: [4], self: null, status: 161001, matrix: *apis}
  - {name: null exponent, group: 异常, shape: [4], exponent: null, status: 161001, matrix: &powers {api: [aclnnPowTensorTensor, aclnnPowTensorScalar, aclnnPowScalarTensor]}}
  - {name: null output, group: 异常, shape: [4], out: null, status: 161001, matrix: *powers}
  - {name: unsupported, group: 异常, shape: [4], dtype: uint32, status: 161002, matrix: *powers}
  - {name: both boolean, group: 异常, shape: [4], dtype: bool, status: 161002}
  - {name: boolean exponent of booleans, group: 异常, api: aclnnPowTensorScalar, shape: [4], dtype: bool, exponent: {value: 1, dtype: bool}, status: 161002}
  - {name: float into an integer output, group: 异常, shape: [4], out.dtype: int32, status: 161002, matrix: *powers}
  - {name: output shape differs, group: 异常, shape: [4], out.shape: [5], status: 161002, matrix: *powers}
  - {name: rank 9, group: 异常, shape: [1, 1, 1, 1, 1, 1, 1, 1, 2], status: 161002, matrix: *powers}
  - {name: no broadcast, group: 异常, self.shape: [2, 3], exponent.shape: [4], status: 161002}
  - {name: negative power of an integer, group: 异常, api: aclnnPowTensorScalar, shape: [4], dtype: int32, exponent: -1, status: 161002}
  - name: exponent overflows
    group: 异常
    note: 指数超出推导后类型的范围
    api: aclnnPowTensorScalar
    shape: [4]
    exponent: {value: 1e300, dtype: float64}
    status: 161002
    matrix: {dtype: [float32, float16, bfloat16, complex64]}
  - {name: whole exponent overflows, group: 异常, api: aclnnPowTensorScalar, shape: [4], exponent: {value: 4294967296, dtype: int64}, status: 161002, matrix: {dtype: [int8, uint8, int16, int32]}}
