"""Calls, holds and finds meetings."""
