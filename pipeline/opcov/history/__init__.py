"""Coverage per commit, derived from the manifests of runs."""
