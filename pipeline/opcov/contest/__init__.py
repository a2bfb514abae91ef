"""The contest report, the archive and its verification."""
