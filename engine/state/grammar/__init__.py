"""Pronouns and verbs, for retelling what people wrote."""
