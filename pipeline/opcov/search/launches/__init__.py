"""Searching from the OpDef: launches through shape inference, tiling and the kernel."""
