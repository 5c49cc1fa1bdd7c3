"""The table of pairs: a row for each word and each name that it might be called by."""
