"""Which backends there are, where they are, what they cost, and what to say when one fails. It needs no litellm."""
