"""Times glcnet beside other solvers, and recomputes every proof without its code."""
