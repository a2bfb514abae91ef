"""Running real kernels on the CPU. The C++ of the machine and of Ascend C is in ../aicore."""
