"""Everything that is drawn besides buildings, people and the ground."""
