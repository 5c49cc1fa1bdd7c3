"""Gold standards: people’s answers, and the pairs that they vote for."""
