"""What a town's files declare, and the defaults for what they leave out."""
