"""Making a new town."""
