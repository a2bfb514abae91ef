# Known answers for `opcov generate --self-test`.
format: 1
operator: cumsum
defaults: {shape: [2, 3], values: ramp}
cases:
  - {name: down the columns, dim: 0, out.values: [1, 2, 3, 5, 7, 9]}
  - {name: along the rows, dim: -1, out.values: [1, 3, 6, 4, 9, 15]}
  - {name: exclusive, dim: 1, exclusive: true, out.values: [0, 1, 3, 0, 4, 9]}
  - {name: reverse, dim: 1, reverse: true, out.values: [6, 5, 3, 15, 11, 6]}
  - {name: both, dim: 1, exclusive: true, reverse: true, dtype: int32, out.values: [5, 3, 0, 11, 6, 0]}
  - {name: rank 0, shape: [], dim: -1, values: 7, out.values: 7}
  - {name: int8 wraps, shape: [3], dtype: int8, values: 100, out.values: [100, -56, 44]}
  - name: int64 is exact
    shape: [2]
    dtype: int64
    values: [9007199254740992, 1]
    out.values: [9007199254740992, 9007199254740993]
  - {name: cast comes first, shape: [3], values: 1.75, out: {dtype: int32, values: [1, 2, 3]}}
  - {name: float16 overflows, shape: [2], dtype: float16, values: 60000, out.values: [60000, inf]}
  - {name: infinities, shape: [4], values: [1, inf, 1, -inf], out.values: [1, inf, inf, nan]}
  - {name: complex, shape: [2], dtype: complex64, values: [1+2j, 3-1j], out.values: [1+2j, 4+1j]}
