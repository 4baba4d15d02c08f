"""Calling, holding and finding meetings."""
