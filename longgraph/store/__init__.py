"""The .hsgm file: one SQLite database. docs/index-format.md describes it."""
