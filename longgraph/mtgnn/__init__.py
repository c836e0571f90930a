"""MTGNN-SUM (Doan, Nguyen and Bui). docs/summaries.md follows its equations."""
