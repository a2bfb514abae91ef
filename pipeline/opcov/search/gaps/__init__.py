"""What a run left uncovered, and whether a known case reaches it."""
