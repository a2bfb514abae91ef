"""Test cases: their model, and the files that hold them."""
