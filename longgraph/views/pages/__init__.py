"""Self-contained HTML pages, which ask nothing of the network."""
