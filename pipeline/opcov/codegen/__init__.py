"""C++ tests made from cases."""
