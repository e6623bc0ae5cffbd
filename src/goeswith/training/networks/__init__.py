"""One file a model. Each knows tensors and nothing of files."""
