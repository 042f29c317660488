"""What the kernels see of a protein."""
