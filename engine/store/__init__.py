"""A town's files and its history.db. No other code writes them."""
