"""Paddle's ops, exported by Paddle2ONNX and run by ONNX Runtime."""
