"""A few colleagues in group chats, with one question to answer: a bench for studying who gets the floor."""
