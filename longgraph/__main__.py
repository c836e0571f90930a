"""`python -m longgraph`."""

from longgraph.cli.app import main

main()
