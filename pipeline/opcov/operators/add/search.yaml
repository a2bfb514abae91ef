format: 1
max_rank: 9
max_elements: 16777216
run_elements: 1048576
formats: [ND, NCHW, NHWC, NC1HWC0]
values:
  alpha: &scalars [1, 0, 2, -1, 0.5, 0.1, 2+1j]
  self: *scalars
  other: *scalars
