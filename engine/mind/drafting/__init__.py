"""Thinking up a new town from a premise, or a team for a goal."""
