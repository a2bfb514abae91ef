# What tiling is told about each chip. OPCOV_HOST_SOC picks an entry; `soc` is its --soc value.
# `calibrated` means that the constants reproduce coverage measured on that chip.
# Sizes are in bytes. Each entry becomes an opcov::host::Chip: keep this order of fields.
version: 1
platforms:
  ascend910_93: {soc: "ascend910_93", name: "Ascend910_9382", family: "Ascend910_93", arch: 2201, vector_cores: 48, cube_cores: 24, unified_buffer: 196608, l0c: 131072, l2: 201326592, bias_table: 1024, calibrated: true}
  ascend910_9362: {soc: "ascend910_93", name: "Ascend910_9362", family: "Ascend910_93", arch: 2201, vector_cores: 40, cube_cores: 20, unified_buffer: 196608, l0c: 131072, l2: 201326592, bias_table: 1024, calibrated: false}
  ascend910b: {soc: "ascend910b", name: "Ascend910B2", family: "Ascend910B", arch: 2201, vector_cores: 48, cube_cores: 24, unified_buffer: 196608, l0c: 131072, l2: 201326592, bias_table: 1024, calibrated: false}
  ascend950: {soc: "ascend950", name: "Ascend950PR_9599", family: "Ascend950", arch: 3510, vector_cores: 64, cube_cores: 32, unified_buffer: 253952, l0c: 262144, l2: 134217728, bias_table: 4096, calibrated: false}
