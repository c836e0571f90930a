"""PDF pages become blocks in reading order, from their geometry and fonts."""
