"""The one reader of users’ tables, and the writers that add columns to them."""
