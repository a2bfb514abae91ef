"""Projects that msopgen made, and lone folders with op_host/ and op_kernel/."""
