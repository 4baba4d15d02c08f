"""The ground, and where everything stands on it."""
