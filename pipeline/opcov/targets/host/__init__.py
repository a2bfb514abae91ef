"""The `host` target: a CPU runtime in place of the toolkit."""
