# Known answers for `opcov generate --self-test`.
format: 1
operator: mul
defaults: {shape: [3], values: ramp}
cases:
  - {name: squares, out.values: [1, 4, 9]}
  - {name: broadcast, self: {shape: [2, 1], values: [10, -1]}, out.values: [10, 20, 30, -1, -2, -3]}
  - {name: scalar, api: aclnnMuls, other: -2.5, out.values: [-2.5, -5, -7.5]}
  - {name: int8 wraps before the cast, dtype: int8, values: 100, out: {dtype: int32, values: 16}}
  - {name: booleans, dtype: bool, self.values: [0, 1, 1], other.values: [1, 0, 1], out.values: [0, 0, 1]}
  - {name: complex, dtype: complex64, self.values: 1+2j, other.values: 3-1j, out.values: 5+5j}
  - {name: zero times infinity, self.values: 0, other.values: inf, out.values: nan}
  - {name: overflow, dtype: float16, values: 300, out.values: inf}
