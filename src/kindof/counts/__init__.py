"""Word counts: making them from text, storing them, and asking a web service for them."""
