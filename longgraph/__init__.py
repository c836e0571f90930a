"""Summarize and query long documents on your own machine."""
