"""The operator checkout: finding it, patching it and restoring it."""
