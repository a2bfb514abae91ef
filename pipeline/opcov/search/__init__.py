"""Finding cases by mutating calls under coverage feedback."""
