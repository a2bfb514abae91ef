"""The self-test report of an operator that has no scored files."""
