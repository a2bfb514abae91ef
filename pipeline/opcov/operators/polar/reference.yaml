# Known answers for `opcov generate --self-test`.
format: 1
operator: polar
cases:
  - name: the four axes
    shape: [4]
    input.values: 2
    angle.values: [0, 1.57079633, 3.14159265, -1.57079633]
    out.values: [2, 2j, -2, -2j]
  - {name: 3-4-5, shape: [1], input.values: 5, angle.values: 0.927295218, out.values: 3+4j}
  - {name: negative magnitude, shape: [], input.values: -5, angle.values: 0.927295218, out.values: -3-4j}
  - name: broadcast both ways
    input: {shape: [2, 1], values: [1, 3]}
    angle: {shape: [2], values: [0, 1.57079633]}
    out.values: [1, 1j, 3, 3j]
