format: 1
operator: mul
tiling_directories:
  ascend910_93: arch35
  ascend950: arch35
