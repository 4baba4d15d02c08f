"""The kinds of turn."""
