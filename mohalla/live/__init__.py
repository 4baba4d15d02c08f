"""A town that is being watched: its playout, its status and its desk device."""
