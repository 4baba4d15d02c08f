"""What a town is and what has happened in it: data, with no I/O."""
