"""Reads a soul.md."""
