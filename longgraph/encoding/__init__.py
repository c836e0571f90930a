"""Pretrained transformers, on the fast ONNX engine or on torch."""
