# What tiling is told about each chip. OPCOV_HOST_SOC picks an entry; `soc` is its --soc value.
# `calibrated` means that the constants reproduce coverage measured on that chip.
# Sizes are in bytes. The toolkit build turns each line into C++: keep one entry a line, in this
# order of fields.
version: 1
platforms:
  ascend910_93: {soc: "ascend910_93", name: "Ascend910_9382", arch: 2201, vector_cores: 48, cube_cores: 24, unified_buffer: 196352, cache_line: 256, block: 32, vector_register: 256, calibrated: true}
  ascend910_9362: {soc: "ascend910_93", name: "Ascend910_9362", arch: 2201, vector_cores: 40, cube_cores: 20, unified_buffer: 196352, cache_line: 256, block: 32, vector_register: 256, calibrated: false}
  ascend910b: {soc: "ascend910b", name: "Ascend910B2", arch: 2201, vector_cores: 48, cube_cores: 24, unified_buffer: 196352, cache_line: 256, block: 32, vector_register: 256, calibrated: false}
  ascend950: {soc: "ascend950", name: "Ascend950PR_9599", arch: 3510, vector_cores: 64, cube_cores: 32, unified_buffer: 253952, cache_line: 256, block: 32, vector_register: 256, calibrated: false}
