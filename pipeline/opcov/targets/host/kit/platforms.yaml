# What tiling is told about each chip. OPCOV_HOST_SOC picks an entry; `soc` is its --soc value.
# The figures are those of the part called `name` in the ACL runtime's platform_config.
# `calibrated` means that they reproduce coverage measured on that chip.
# Sizes are in bytes, and 0 is a memory that the chip lacks. Rates are in bytes a cycle.
# `intrinsics` has the instructions that operators ask about, each with its dtypes.
# Each entry becomes an opcov::host::Chip: keep this order of fields.
version: 1
platforms:
  ascend910_93: {
    soc: "ascend910_93", name: "Ascend910_9382", family: "Ascend910_93", arch: 2201,
    core_types: "CubeCore,VectorCore", core_pairing: "split", vector_cores: 48, cube_cores: 24,
    unified_buffer: 196608, l0a: 65536, l0b: 65536, l0c: 131072, l1: 524288, l2: 201326592,
    bias_table: 1024, fixpipe_buffer: 2048, vector_register: 0, memory: 68719476736,
    l2_rate: 110, memory_rate: 32, cube_megahertz: 1800,
    intrinsics: &dav_2201 "mmad=u32u8u8,s32s8s8,s32u8s8,f16f16f16,f32f16f16,f16f16u2,u8,s8,f162f16,f162f32,f16u2,u8s8,h322f32,f32f32f32,f322f32
      data_move_l12bt=u8,s8,f16,u16,s16,f32,s32,u32
      data_move_out2l1_nd2nz=u8,s8,f16,bf16,u16,s16,f32,s32,u32
      fix_pipe_l0c2out=f32,s32,f16",
    calibrated: true }
  ascend910_9362: {
    soc: "ascend910_93", name: "Ascend910_9362", family: "Ascend910_93", arch: 2201,
    core_types: "CubeCore,VectorCore", core_pairing: "split", vector_cores: 40, cube_cores: 20,
    unified_buffer: 196608, l0a: 65536, l0b: 65536, l0c: 131072, l1: 524288, l2: 176160768,
    bias_table: 1024, fixpipe_buffer: 2048, vector_register: 0, memory: 68719476736,
    l2_rate: 110, memory_rate: 32, cube_megahertz: 1500,
    intrinsics: *dav_2201,
    calibrated: false }
  ascend910b: {
    soc: "ascend910b", name: "Ascend910B2", family: "Ascend910B", arch: 2201,
    core_types: "CubeCore,VectorCore", core_pairing: "split", vector_cores: 48, cube_cores: 24,
    unified_buffer: 196608, l0a: 65536, l0b: 65536, l0c: 131072, l1: 524288, l2: 201326592,
    bias_table: 1024, fixpipe_buffer: 2048, vector_register: 0, memory: 68719476736,
    l2_rate: 110, memory_rate: 32, cube_megahertz: 1800,
    intrinsics: *dav_2201,
    calibrated: false }
  ascend950: {
    soc: "ascend950", name: "Ascend950PR_9589", family: "Ascend950", arch: 3510,
    core_types: "CubeCore,VectorCore", core_pairing: "split", vector_cores: 64, cube_cores: 32,
    unified_buffer: 253952, l0a: 65536, l0b: 65536, l0c: 262144, l1: 524288, l2: 134217728,
    bias_table: 4096, fixpipe_buffer: 4096, vector_register: 256, memory: 137438953472,
    l2_rate: 100, memory_rate: 31, cube_megahertz: 1650,
    intrinsics: "mmad=s8,f162f32,s4,bf162f32,f322f32,h322f32,s32s8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4,e4m3e4m3,e4m3e5m2,e5m2e4m3,e5m2e5m2
      data_move_l12bt=u8,s8,f16,bf16,u16,s16,f32,s32,u32
      data_move_l12ub=u8,s8,f16,u16,s16,f32,s32,u32
      data_move_out2l1_dn2nz=hif8,f8,u8,s8,f16,bf16,u16,s16,f32,s32,u32
      data_move_out2l1_nd2nz=hif8,f8,u8,s8,f16,bf16,u16,s16,f32,s32,u32
      fix_pipe_l0c2out=f32,s32,f16
      fix_pipe_l0c2ub=f32,s32,f16",
    calibrated: false }
  ascend310p: {
    soc: "ascend310p", name: "Ascend310P3", family: "Ascend310P", arch: 2002,
    core_types: "AICore,VectorCore", core_pairing: "", vector_cores: 7, cube_cores: 8,
    unified_buffer: 262144, l0a: 65536, l0b: 65536, l0c: 262144, l1: 1048576, l2: 16777216,
    bias_table: 0, fixpipe_buffer: 0, vector_register: 0, memory: 24000000000,
    l2_rate: 114, memory_rate: 17, cube_megahertz: 1060,
    intrinsics: "mmad=s32u8u8,s32s8s8,s32u8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4,u8,s8,f162f16,f162f32,f16u2,u8s8,b8u2,s4,u32u8u8
      data_move_l0c2ub=f16,u16,s16,f32,s32,u32
      data_move_l12ub=u8,s8,f16,u16,s16,f32,s32,u32",
    calibrated: false }
  ascend310b: {
    soc: "ascend310b", name: "Ascend310B1", family: "Ascend310B", arch: 3002,
    core_types: "AICore,VectorCore,CubeCore", core_pairing: "fuse,split", vector_cores: 1, cube_cores: 1,
    unified_buffer: 253952, l0a: 65536, l0b: 65536, l0c: 131072, l1: 1048576, l2: 4194304,
    bias_table: 1024, fixpipe_buffer: 2048, vector_register: 0, memory: 34359738368,
    l2_rate: 256, memory_rate: 17, cube_megahertz: 1224,
    intrinsics: "mmad=s8,f162f32,s4,bf162f32,f322f32,h322f32,s32s8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4
      data_move_l12bt=u8,s8,f16,u16,s16,f32,s32,u32
      data_move_l12ub=u8,s8,f16,u16,s16,f32,s32,u32
      data_move_out2l1_nd2nz=u8,s8,f16,bf16,u16,s16,f32,s32,u32
      fix_pipe_l0c2out=f32,s32,f16
      fix_pipe_l0c2ub=f32,s32,f16",
    calibrated: false }
