"""Imports a character card as a resident."""
