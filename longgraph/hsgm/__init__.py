"""HSGM: Hierarchical Segment-Graph Memory (Liu and Yu). docs/hsgm.md follows its equations."""
