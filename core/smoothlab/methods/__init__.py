"""The smoothing methods: a file per family, found by the registry."""
