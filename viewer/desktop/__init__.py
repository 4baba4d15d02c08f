"""The Arcade window."""
