"""Residents' figures, portraits and badges."""
