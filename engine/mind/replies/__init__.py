"""The forms that a model's reply takes, and the checks on it."""
