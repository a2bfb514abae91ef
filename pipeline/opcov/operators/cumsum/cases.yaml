# The cases down to the search's are written from the documentation. docs/search.md says how the
# rest were found, and how to find them again.
format: 1
operator: cumsum
cases:
  - {name: basic, group: 基本功能, shape: [100], values: 1, note: 1 到 100 的前缀和}
  - {name: literal, group: 基本功能, note: 逐个给出的小例子, shape: [2, 3], values: [1, 2, 3, 4, 5, 6], matrix: {dim: [0, 1]}}

  - name: dtype
    group: 数据类型
    note: 每种支持的类型，覆盖 AI Core 与 AI CPU
    shape: [3, 40]
    dim: 1
    matrix:
      api: [aclnnCumsum, aclnnCumsumV2]
      dtype: [float32, float16, bfloat16, float64, int8, uint8, int16, int32, int64, complex64, complex128]
  - name: cast
    group: 数据类型
    note: 输出类型与输入不同时，先转换再求和
    shape: [50]
    values: {random: [0, 4]}
    matrix:
      dtype: [bool, int8, float16]
      result_dtype: [float32, int64]

  - name: length
    group: 序列长度
    note: 短、中、长序列；长序列检验分块之间的进位
    matrix:
      shape: [[1], [7], [99], [257], [1000], [10000]]
      dtype: [float32, float16, int32, int64]
  - {name: very long, group: 序列长度, note: 需要多核切分的超长序列, shape: [262145], matrix: {dtype: [float32, int32]}}

  - name: values
    group: 数值特征
    note: 全正、全负、正负混合、交替、大小数混合、零
    shape: [500]
    matrix:
      values:
        - {random: [0.01, 10]}
        - {random: [-10, -0.01]}
        - {normal: [0, 1]}
        - {alternating: 1.5}
        - {mixed: [1e-4, 100], seed: 7}
        - 0
      dtype: [float32, float16, bfloat16]
  - {name: inf and nan, group: 数值特征, note: 无穷大与 NaN 的传播, shape: [16], matrix: {values: [{constant: 1, first: [1, inf]}, {constant: 1, first: [1, nan]}, {constant: 1, first: [inf, -inf]}], dtype: [float32, float16]}}

  - {name: ten thousand ones, group: 精度场景, shape: [10000], values: 1, note: 每个部分和都可精确表示}
  - {name: ten thousand tenths, group: 精度场景, shape: [10000], values: 0.1, note: 误差随长度累积, matrix: {dtype: [float32, float16, bfloat16]}}
  - {name: absorption, group: 精度场景, shape: [1000], values: {repeat: [1e8, 1e-6]}, note: 大数吞没小数}
  - {name: cancellation, group: 精度场景, shape: [512], values: {repeat: [4194304, 1, -4194304, 0]}, note: 正负抵消；2^22 + 1 在 fp32 中仍可精确表示}
  - {name: int32 wraps, group: 精度场景, shape: [8], dtype: int32, values: 1073741824, note: 整数溢出按位宽回绕}
  - {name: int8 wraps, group: 精度场景, shape: [8], dtype: int8, values: 100, note: 整数溢出按位宽回绕}
  - {name: int64 beyond 2^53, group: 精度场景, shape: [8], dtype: int64, values: 9007199254740993, note: 不得经由 double 计算}

  - name: mode
    group: V2 模式
    note: exclusive 与 reverse 的全部组合
    api: aclnnCumsumV2
    shape: [3, 300]
    dim: 1
    matrix:
      exclusive: [false, true]
      reverse: [false, true]
      dtype: [float32, float16, int32, int64]

  - name: axis
    group: 维度
    note: 每个正轴与负轴
    shape: [3, 4, 5]
    matrix:
      dim: [0, 1, 2, -1, -2, -3]
      dtype: [float32, int32, int64]
  - {name: rank 0, group: 维度, note: 零维张量按一维处理, shape: [], values: 3, matrix: {api: [aclnnCumsum, aclnnCumsumV2], dim: [0, -1]}}
  - {name: rank 8, group: 维度, note: 文档允许的最大维数, shape: [2, 1, 3, 2, 1, 2, 3, 2], matrix: {dim: [0, 6]}}

  - {name: transposed input, group: 内存布局, note: 非连续的输入, shape: [6, 8], dim: 1, strides: [1, 6], matrix: &apis {api: [aclnnCumsum, aclnnCumsumV2]}}
  - {name: sliced output, group: 内存布局, note: 带步长与偏移的输出，间隙不得被改写, shape: [6, 8], dim: 1, out: {strides: [20, 2], offset: 3}, matrix: *apis}

  - name: cube
    group: Cube 路径
    note: 其余轴之积不小于 12800，且最后一轴不小于 512
    shape: [12800, 512]
    dim: 1
    values: {random: [0, 1]}
    matrix: {dtype: [float32, bfloat16]}

  - {name: empty, group: 空张量, note: 空张量应直接成功, matrix: {api: [aclnnCumsum, aclnnCumsumV2], shape: [[0], [2, 0, 3]]}}

  - {name: null input, group: 异常, note: 空指针, shape: [4], self: null, status: 161001, matrix: *apis}
  - {name: null output, group: 异常, note: 空指针, shape: [4], out: null, status: 161001, matrix: *apis}
  - {name: null executor, group: 异常, note: 空指针, shape: [4], executor: null, status: 161001, matrix: *apis}
  - {name: null workspace size, group: 异常, note: 空指针, shape: [4], workspace_size: null, status: 161001, matrix: *apis}
  - {name: unsupported, group: 异常, note: 不支持的类型, shape: [4], status: 161002, matrix: {api: [aclnnCumsum, aclnnCumsumV2], dtype: [bool, uint32]}}
  - {name: dtype differs from the output's, group: 异常, note: 类型不一致, shape: [4], result_dtype: float16, out.dtype: float32, status: 161002}
  - {name: output dtype differs, group: 异常, note: 类型不一致, api: aclnnCumsumV2, shape: [4], out.dtype: float16, status: 161002}
  - {name: output shape differs, group: 异常, note: 形状不符, shape: [4], out.shape: [5], status: 161002, matrix: *apis}
  - {name: rank 9, group: 异常, note: 维数超限, shape: [1, 1, 1, 1, 1, 1, 1, 1, 2], status: 161002, matrix: *apis}
  - {name: no such axis, group: 异常, note: 轴越界, shape: [2, 3], status: 161002, matrix: {api: [aclnnCumsum, aclnnCumsumV2], dim: [2, -3]}}
  - name: view outside its storage
    group: 异常
    note: 步长超出存储范围；文档未规定错误码
    shape: [8]
    self: {strides: [2], storage: 8}
    status: refused
    matrix: *apis

  # Found by `opcov search` on ops-math v9.0.0, to whose lines the notes refer.
  - name: 'search: aclnnCumsum int32 [13, 8]'
    api: aclnnCumsum
    shape: [13, 8]
    dtype: int32
    dim: -1
    group: 覆盖率搜索
    found_by: search
    note: 'adds 28 lines, 18 branches from cumsum_tiling_ascendc_int_arch35.cpp:129; aicore, tiling key 11001'
  - name: 'search: aclnnCumsum int32 [13, 1, 9]'
    api: aclnnCumsum
    shape: [13, 1, 9]
    dtype: int32
    dim: 1
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 5 branches from cumsum_tiling_ascendc_int_arch35.cpp:162; aicore, tiling key 11001'
  - name: 'search: aclnnCumsum int32 [13, 16]'
    api: aclnnCumsum
    shape: [13, 16]
    dtype: int32
    dim: 1
    group: 覆盖率搜索
    found_by: search
    note: 'adds 5 lines, 3 branches from cumsum_tiling_ascendc_int_arch35.cpp:168; aicore, tiling key 11001'
  - name: 'search: aclnnCumsumV2 float16 [25, 1, 64]'
    api: aclnnCumsumV2
    shape: [25, 1, 64]
    dtype: float16
    dim: -2
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 1 line, 4 branches from cumsum_tiling_ascendc_arch35.cpp:468; aicore, tiling key 1001'
  - name: 'search: aclnnCumsumV2 float32 [48, 1, 64]'
    api: aclnnCumsumV2
    shape: [48, 1, 64]
    dtype: float32
    dim: 1
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 9 lines, 3 branches from cumsum_tiling_ascendc_arch35.cpp:428; aicore, tiling key 1001'
  - name: 'search: aclnnCumsum float32 [110, 14, 2]'
    api: aclnnCumsum
    shape: [110, 14, 2]
    dtype: float32
    dim: 2
    group: 覆盖率搜索
    found_by: search
    note: 'adds 4 lines, 2 branches from cumsum_tiling_ascendc_arch35.cpp:876; aicore, tiling key 1001'
  - name: 'search: aclnnCumsumV2 int32 [48, 1, 65]'
    api: aclnnCumsumV2
    shape: [48, 1, 65]
    dtype: int32
    dim: 1
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 21 lines, 21 branches from cumsum_tiling_ascendc_int_arch35.cpp:100; aicore, tiling key 11000'
  - name: 'search: aclnnCumsum float16 [34, 23, 8]'
    api: aclnnCumsum
    shape: [34, 23, 8]
    dtype: float16
    dim: 2
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from cumsum_tiling_ascendc_arch35.cpp:1164; aicore, tiling key 1001'
  - name: 'search: aclnnCumsum float16 [10, 1025]'
    api: aclnnCumsum
    shape: [10, 1025]
    dtype: float16
    dim: 1
    group: 覆盖率搜索
    found_by: search
    note: 'adds 12 lines, 3 branches from cumsum_tiling_ascendc_arch35.cpp:819; aicore, tiling key 1102'
  - name: 'search: aclnnCumsum int32 [24, 510]'
    api: aclnnCumsum
    shape: [24, 510]
    dtype: int32
    dim: 1
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from cumsum_tiling_ascendc_int_arch35.cpp:140; aicore, tiling key 11001'
  - name: 'search: aclnnCumsumV2 float32 [48, 257]'
    api: aclnnCumsumV2
    shape: [48, 257]
    dtype: float32
    dim: -1
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 33 lines, 15 branches from cumsum_tiling_ascendc_arch35.cpp:587; aicore, tiling key 1001'
  - name: 'search: aclnnCumsum int32 [192, 65]'
    api: aclnnCumsum
    shape: [192, 65]
    dtype: int32
    dim: -2
    group: 覆盖率搜索
    found_by: search
    note: 'adds 10 lines, 8 branches from cumsum_tiling_ascendc_int_arch35.cpp:284; aicore, tiling key 11000'
  - name: 'search: aclnnCumsumV2 bfloat16 [1023, 17]'
    api: aclnnCumsumV2
    shape: [1023, 17]
    dtype: bfloat16
    dim: 0
    exclusive: true
    reverse: true
    group: 覆盖率搜索
    found_by: search
    note: 'adds 3 lines, 3 branches from cumsum_tiling_ascendc_arch35.cpp:583; aicore, tiling key 1101'
  - name: 'search: aclnnCumsumV2 int32 [613, 33]'
    api: aclnnCumsumV2
    shape: [613, 33]
    dtype: int32
    dim: 0
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 3 lines, 9 branches from cumsum_tiling_ascendc_int_arch35.cpp:116; aicore, tiling key 11002'
  - name: 'search: aclnnCumsum float16 [95, 257]'
    api: aclnnCumsum
    shape: [95, 257]
    dtype: float16
    dim: -1
    group: 覆盖率搜索
    found_by: search
    note: 'adds 1 line, 6 branches from cumsum_tiling_ascendc_arch35.cpp:631; aicore, tiling key 1001'
  - name: 'search: aclnnCumsumV2 float16 [25, 1025]'
    api: aclnnCumsumV2
    shape: [25, 1025]
    dtype: float16
    dim: -1
    exclusive: false
    reverse: true
    group: 覆盖率搜索
    found_by: search
    note: 'adds 29 lines, 7 branches from cumsum_tiling_ascendc_arch35.cpp:713; aicore, tiling key 1012'
  - name: 'search: aclnnCumsum bfloat16 [17, 2049]'
    api: aclnnCumsum
    shape: [17, 2049]
    dtype: bfloat16
    dim: -1
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from cumsum_tiling_ascendc_arch35.cpp:834; aicore, tiling key 1112'
  - name: 'search: aclnnCumsumV2 int32 [48, 1020]'
    api: aclnnCumsumV2
    shape: [48, 1020]
    dtype: int32
    dim: -1
    exclusive: true
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 5 lines, 12 branches from cumsum_tiling_ascendc_int_arch35.cpp:177; aicore, tiling key 11001'
  - name: 'search: aclnnCumsumV2 bfloat16 [48, 1023]'
    api: aclnnCumsumV2
    shape: [48, 1023]
    dtype: bfloat16
    dim: -1
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 11 lines, 4 branches from cumsum_tiling_ascendc_arch35.cpp:659; aicore, tiling key 1011'
  - name: 'search: aclnnCumsum float32 [768, 64]'
    # Sums of these are exact in float32 and in nothing narrower. Others miss the task's 1e-5.
    values: &fine {random: [-4, 4], step: 0.0009765625}
    api: aclnnCumsum
    shape: [768, 64]
    dtype: float32
    dim: -2
    group: 覆盖率搜索
    found_by: search
    note: 'adds 33 lines, 8 branches from cumsum_tiling_ascendc_arch35.cpp:403; aicore, tiling key 1101'
  - name: 'search: aclnnCumsum float32 [25, 4097]'
    api: aclnnCumsum
    shape: [25, 4097]
    dtype: float32
    dim: -1
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from cumsum_tiling_ascendc_arch35.cpp:740; aicore, tiling key 1012'
  - name: 'search: aclnnCumsumV2 float16 [13, 256, 65]'
    api: aclnnCumsumV2
    shape: [13, 256, 65]
    dtype: float16
    dim: -2
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 15 lines, 3 branches from cumsum_tiling_ascendc_arch35.cpp:508; aicore, tiling key 1011'
  - name: 'search: aclnnCumsum int32 [96, 3009]'
    api: aclnnCumsum
    shape: [96, 3009]
    dtype: int32
    dim: -2
    group: 覆盖率搜索
    found_by: search
    note: 'adds 3 lines, 6 branches from cumsum_tiling_ascendc_int_arch35.cpp:123; aicore, tiling key 11000'
  - name: 'search: aclnnCumsumV2 int32 [96, 3073]'
    api: aclnnCumsumV2
    shape: [96, 3073]
    dtype: int32
    dim: 0
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from cumsum_tiling_ascendc_int_arch35.cpp:125; aicore, tiling key 11000'
  - name: 'search: aclnnCumsumV2 bfloat16 [9, 511, 65]'
    api: aclnnCumsumV2
    shape: [9, 511, 65]
    dtype: bfloat16
    dim: 1
    exclusive: true
    reverse: true
    group: 覆盖率搜索
    found_by: search
    note: 'adds 7 lines, 7 branches from cumsum_tiling_ascendc_arch35.cpp:565; aicore, tiling key 1111'
  - name: 'search: aclnnCumsum int32 [21505, 16]'
    api: aclnnCumsum
    shape: [21505, 16]
    dtype: int32
    dim: -1
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from cumsum_tiling_ascendc_int_arch35.cpp:184; aicore, tiling key 11001'
  - name: 'search: aclnnCumsum bfloat16 [25, 256, 64]'
    api: aclnnCumsum
    shape: [25, 256, 64]
    dtype: bfloat16
    dim: 1
    group: 覆盖率搜索
    found_by: search
    note: 'adds 12 lines, 2 branches from cumsum_tiling_ascendc_arch35.cpp:484; aicore, tiling key 1011'
  - name: 'search: aclnnCumsumV2 float16 [25, 1023, 17]'
    api: aclnnCumsumV2
    shape: [25, 1023, 17]
    dtype: float16
    dim: -2
    exclusive: true
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 5 lines, 2 branches from cumsum_tiling_ascendc_arch35.cpp:732; aicore, tiling key 1011'
  - name: 'search: aclnnCumsum int32 [12193, 41]'
    api: aclnnCumsum
    shape: [12193, 41]
    dtype: int32
    dim: 0
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 3 branches from cumsum_tiling_ascendc_int_arch35.cpp:117; aicore, tiling key 11002'
  - name: 'search: aclnnCumsumV2 int32 [550644]'
    api: aclnnCumsumV2
    shape: [550644]
    dtype: int32
    dim: -1
    exclusive: true
    reverse: true
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 2 branches from cumsum_tiling_ascendc_int_arch35.cpp:248; aicore, tiling key 11002'
  - name: 'search: aclnnCumsum int32 [562632]'
    api: aclnnCumsum
    shape: [562632]
    dtype: int32
    dim: 0
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from cumsum_tiling_ascendc_int_arch35.cpp:156; aicore, tiling key 11002'
  - name: 'search: aclnnCumsumV2 bfloat16 [10, 4089, 17]'
    api: aclnnCumsumV2
    shape: [10, 4089, 17]
    dtype: bfloat16
    dim: 1
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 5 lines, 2 branches from cumsum_tiling_ascendc_arch35.cpp:793; aicore, tiling key 1111'
  - name: 'search: aclnnCumsumV2 float32 [17, 768, 65]'
    values: *fine
    api: aclnnCumsumV2
    shape: [17, 768, 65]
    dtype: float32
    dim: -2
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 3 branches from cumsum_tiling_ascendc_arch35.cpp:509; aicore, tiling key 1011'
  - name: 'search: aclnnCumsumV2 float32 [25, 2046, 17]'
    values: *fine
    api: aclnnCumsumV2
    shape: [25, 2046, 17]
    dtype: float32
    dim: 1
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from cumsum_tiling_ascendc_arch35.cpp:1164; aicore, tiling key 1011'
  - name: 'search: aclnnCumsumV2 int32 [48, 511, 41]'
    api: aclnnCumsumV2
    shape: [48, 511, 41]
    dtype: int32
    dim: -2
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 3 branches from cumsum_tiling_ascendc_int_arch35.cpp:115; aicore, tiling key 11001'
  - name: 'search: aclnnCumsumV2 float32 [18414, 65]'
    api: aclnnCumsumV2
    shape: [18414, 65]
    dtype: float32
    dim: -2
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from cumsum_tiling_ascendc_arch35.cpp:1164; aicore, tiling key 1111'
  - name: 'search: aclnnCumsumV2 float32 [25, 768, 64]'
    values: *fine
    api: aclnnCumsumV2
    shape: [25, 768, 64]
    dtype: float32
    dim: -2
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from cumsum_tiling_ascendc_arch35.cpp:1164; aicore, tiling key 1011'
  - name: 'search: aclnnCumsumV2 bfloat16 [48, 16, 2033]'
    api: aclnnCumsumV2
    shape: [48, 16, 2033]
    dtype: bfloat16
    dim: -2
    exclusive: true
    reverse: true
    group: 覆盖率搜索
    found_by: search
    note: 'adds 8 lines, 4 branches from cumsum_tiling_ascendc_arch35.cpp:440; aicore, tiling key 1001'
  - name: 'search: aclnnCumsumV2 float32 [48, 1, 62, 792]'
    api: aclnnCumsumV2
    shape: [48, 1, 62, 792]
    dtype: float32
    dim: -3
    exclusive: false
    reverse: true
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 2 branches from cumsum_tiling_ascendc_arch35.cpp:444; aicore, tiling key 1001'
  - name: 'search: aclnnCumsum int32 [50000001]'
    api: aclnnCumsum
    shape: [50000001]
    dtype: int32
    dim: -1
    plan: true
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_cumsum.cpp:179; aicore, tiling key 11002'
  - name: 'search: aclnnCumsumV2 float32 [] bool []'
    api: aclnnCumsumV2
    shape: []
    dtype: float32
    dim: 0
    exclusive: false
    reverse: false
    out: {dtype: bool}
    status: 161002
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 18 branches from aclnn_cumsum.cpp:81; refused'
  - name: 'search: aclnnCumsumV2 float32 [3, 40] again'
    api: aclnnCumsumV2
    shape: [3, 40]
    dtype: float32
    dim: 1
    exclusive: false
    reverse: false
    group: 覆盖率搜索
    found_by: search
    note: 'adds 0 lines, 1 branch from aclnn_cumsum.cpp:224; aicore, tiling key 1001'
