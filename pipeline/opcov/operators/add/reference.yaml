# Known answers for `opcov generate --self-test`.
format: 1
operator: add
defaults: {shape: [3], values: ramp}
cases:
  - {name: alpha, alpha: -2.5, out.values: [-1.5, -3, -4.5]}
  - {name: broadcast, self.shape: [2, 1], alpha: 10, out.values: [11, 21, 31, 12, 22, 32]}
  - {name: scalar other, api: aclnnAdds, other: 10, alpha: 2, out.values: [21, 22, 23]}
  - {name: scalar self, api: aclnnAddV3, self: 10, alpha: 2, out.values: [12, 14, 16]}
  - {name: int8 wraps before the cast, dtype: int8, values: 100, out: {dtype: int32, values: -56}}
  - name: int8 and uint8 meet in int16
    self: {dtype: int8, values: 100}
    other: {dtype: uint8, values: 200}
    out.values: 300
  - name: booleans
    dtype: bool
    self.values: [0, 1, 1]
    other.values: [0, 0, 1]
    out: {dtype: int32, values: [0, 1, 1]}
  - {name: complex alpha, dtype: complex64, values: 1+2j, alpha: 1j, out.values: -1+3j}
  - {name: absorption, self.values: 1e8, out.values: 1e8}
