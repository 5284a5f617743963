"""Paddle's kernels behind opconform's ops."""
