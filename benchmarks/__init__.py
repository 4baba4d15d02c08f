"""Measurements of speed and of stories. None of them is a test."""
