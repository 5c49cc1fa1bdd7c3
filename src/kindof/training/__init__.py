"""Building the shipped rankers. Nothing here is needed to use them."""
