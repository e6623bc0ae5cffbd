"""The model-labelled set in `labels/`: drawing its boards, and reading the answers."""
