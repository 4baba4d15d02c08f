"""Turns a film into a video, drawn by the window's own renderer."""
