"""Arrays, threads, kernels, memory and progress: nothing here knows about language."""
