"""The pipeline: one module per stage, and the workspace that they share."""
