"""How a resident chooses and answers when no model does: habit and instinct."""
