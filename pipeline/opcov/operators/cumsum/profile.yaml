format: 1
name: cumsum
title: Cumsum
default: true
directory: math/cumsum
soc: ascend910_93
host: operator
scored:
  api:
    - op_api/aclnn_cumsum.cpp
    - op_api/cumsum.cpp
  host:
    - op_host/arch35/cumsum_tiling.cpp
    - op_host/arch35/cumsum_tiling_ascendc_arch35.cpp
    - op_host/arch35/cumsum_tiling_ascendc_int_arch35.cpp
