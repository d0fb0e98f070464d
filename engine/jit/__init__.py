"""All that reaches into numba's compiler: how kernels are compiled, called and kept."""
