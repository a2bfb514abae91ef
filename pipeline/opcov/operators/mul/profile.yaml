format: 1
name: mul
title: Mul
directory: math/mul
soc: ascend950
device: simulator
scored:
  api:
    - op_api/aclnn_mul.cpp
    - op_api/mul.cpp
  host:
    - op_host/arch35/mul_tiling_arch35.cpp
