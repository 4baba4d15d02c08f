"""Turns the event log into television. It chooses what is shown and when circumstances change, never a decision."""
