"""Asking a model. The only code that knows litellm."""
