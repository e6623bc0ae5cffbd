"""All that trains, in PyTorch. Answering never imports it."""
