"""Makes new towns."""
