"""The ranker that `kindof fit` makes from a user's own gold standard, and the file that holds it: a *model*."""
