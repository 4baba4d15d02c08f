"""The page, the HTTP API and the WebSocket."""
