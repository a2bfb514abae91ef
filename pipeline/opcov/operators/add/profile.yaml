format: 1
name: add
title: Add
directory: math/add
soc: ascend910_93
simulator_soc: ascend950
host: operator
scored:
  api:
    - op_api/aclnn_add.cpp
    - op_api/aclnn_add_v3.cpp
    - op_api/add.cpp
  host:
    - op_host/arch35/add_tiling_arch35.cpp
