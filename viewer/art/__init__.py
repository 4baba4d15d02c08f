"""The town's pictures, drawn from its own files into one atlas that both viewers use."""
