"""Device times, read from msprof's files."""
