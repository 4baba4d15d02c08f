"""What goes into a resident's prompt."""
