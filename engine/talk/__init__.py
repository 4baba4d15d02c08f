"""The one conversation mechanism: messages, reply tasks, and a floor policy that says who speaks next."""
