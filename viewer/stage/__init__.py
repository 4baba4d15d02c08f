"""Turns committed ticks into frames, and plays them. Both viewers draw the same ones."""
