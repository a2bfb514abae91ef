# Known answers for `opcov generate --self-test`.
format: 1
operator: pow
defaults: {shape: [3], values: ramp}
cases:
  - {name: tensors, out.values: [1, 4, 27]}
  - {name: broadcast, self: {shape: [2, 1], values: [-2, 10]}, out.values: [-2, 4, -8, 10, 100, 1000]}
  - {name: square root, api: aclnnPowTensorScalar, self.values: [4, 9, -1], exponent: 0.5, out.values: [2, 3, nan]}
  - {name: scalar base, api: aclnnPowScalarTensor, self: 3, out.values: [3, 9, 27]}
  - {name: exp2, api: aclnnExp2, self.values: [-1, 0, 10], out.values: [0.5, 1, 1024]}
  - {name: zero, self.values: 0, exponent.values: [0, 2, -1], out.values: [1, 0, inf]}
  - {name: int8 wraps, dtype: int8, self.values: 3, exponent.values: [4, 5, 6], out.values: [81, -13, -39]}
  - {name: negative whole power, dtype: int32, self.values: [2, 1, -1], exponent.values: -3, out.values: [0, 1, -1]}
  - {name: complex, dtype: complex64, self.values: 1+1j, out.values: [1+1j, 2j, -2+2j]}
