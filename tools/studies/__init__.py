"""Applications of glcnet, each beside its baselines. tools/study NAME runs NAME.py."""
