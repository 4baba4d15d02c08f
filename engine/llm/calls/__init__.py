"""Making one call to a model, through litellm."""
