"""The files that people write: finding them, reading them, and making new ones."""
