"""Meetings, in any kind of town. They are conversations with a goal, a turn cap and a pattern for the floor."""
