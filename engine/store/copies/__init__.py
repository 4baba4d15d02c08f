"""Copies of a town, for forks and experiments."""
