"""What people watch: the stage, and the two viewers that draw it."""
