"""ops-math and its relatives: ops-nn, ops-cv and ops-transformer."""
