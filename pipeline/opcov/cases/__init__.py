"""Test cases: their model, the files that hold them, and the program that runs them."""
