"""Bringing an index up to date with files on disk, on one machine or with a cluster's help."""
