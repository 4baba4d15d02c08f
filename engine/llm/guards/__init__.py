"""What a request passes on its way to a model: a queue, retries, checks on health, and the spending cap."""
