"""The small types that the rest of the state is made of."""
