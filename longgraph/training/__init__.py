"""Data sets, labels, and one training loop for each network."""
