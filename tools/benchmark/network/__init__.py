"""GLCNet beside its twin in PyTorch, and beside the solver without it."""
