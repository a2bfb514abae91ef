format: 1
name: pow
title: Pow
directory: math/pow
soc: ascend950
device: simulator
scored:
  api:
    - op_api/aclnn_pow.cpp
    - op_api/aclnn_pow_tensor_tensor.cpp
    - op_api/pow.cpp
  host:
    - op_host/arch35/pow_tensor_tensor_tiling_arch35.cpp
    - op_host/arch35/pow_tiling_arch35.cpp
