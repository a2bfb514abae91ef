set(SOCS "ascend910_93" "ascend950")
set(DIRS "arch32" "arch35")
add_all_modules_sources(OPTYPE tiny COMPUTE_UNIT ${SOCS} TILING_DIR ${DIRS})
