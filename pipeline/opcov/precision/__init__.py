"""The part of opcov that other Python programs may import."""
