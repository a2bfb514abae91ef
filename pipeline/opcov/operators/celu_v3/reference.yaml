# Known answers for `opcov generate --self-test`, from e = 2.718281828 and exp(-0.5) = 0.606530660.
format: 1
operator: celu_v3
defaults: {shape: [1]}
cases:
  - {name: positive, shape: [3], values: [0.5, 1, 100], out.values: [0.5, 1, 100]}
  - {name: zeros, shape: [2], values: [0, -0.0], out.values: 0}
  - {name: ELU at -1, values: -1, out.values: -0.632120559}
  - {name: alpha 2, values: -1, alpha: 2, out.values: -0.786938681}
  - {name: alpha 0.5, values: -1, alpha: 0.5, out.values: -0.432332358}
  - {name: negative alpha, shape: [2], values: [-1, 1], alpha: -1, out.values: [-1.718281828, 1]}
  - {name: saturation, values: -100, alpha: 3, out.values: -3}
  - {name: slope 1 near zero, values: -0.001, out.values: -0.000999500167}
  - {name: infinity, values: inf, out.values: inf}
  - {name: minus infinity, values: -inf, alpha: 2, out.values: -2}
  - {name: minus infinity and negative alpha, values: -inf, alpha: -1, out.values: -inf}
  - {name: NaN, values: nan, out.values: nan}
  - {name: float16, dtype: float16, values: -1, out.values: -0.63232421875}
  - {name: bfloat16, dtype: bfloat16, values: -1, out.values: -0.6328125}
