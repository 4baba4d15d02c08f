"""history.db: its format, and the ways to read it."""
