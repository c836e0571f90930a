"""Files of any supported format become a Document."""
