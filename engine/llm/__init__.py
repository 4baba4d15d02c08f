"""Asks language models. It is the only code that knows litellm, and `switchboard` is the way in."""
