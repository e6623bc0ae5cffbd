"""The models. Each knows tensors and nothing of files; `registry` names them."""
