"""Free mode: the words come first, the reply declares what they did, and a referee rules on anything else."""
