"""The command line: one thin module a command, importing its work only when it runs."""
