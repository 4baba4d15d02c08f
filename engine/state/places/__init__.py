"""The map: its places, their kinds, and the ways between them."""
