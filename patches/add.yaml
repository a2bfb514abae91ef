format: 1
operator: add
tiling_directories:
  ascend910_93: arch35
  ascend910b: arch35
  ascend950: arch35
