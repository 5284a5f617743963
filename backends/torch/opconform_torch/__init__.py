"""PyTorch's kernels behind opconform's ops."""
