"""Residents as their souls describe them."""
