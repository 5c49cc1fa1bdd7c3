"""Category utility (Corter and Gluck), and what is built on it."""
