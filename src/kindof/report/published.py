"""Figures published by Ciaramita, Sloman, Johnson and Upfal (2005), to set ours beside."""

TABLE_1 = {
    "artifact": 34, "person": 32, "plant": 24, "animal": 23, "act": 20, "communication": 17, "state": 11,
    "location": 10, "substance": 9, "attribute": 9, "cognition": 9, "food": 8, "group": 8, "body": 6, "object": 5,
    "quantity": 4, "event": 4, "possession": 4, "time": 3, "process": 3, "phenomenon": 2, "feeling": 2,
    "relation": 2, "shape": 1, "motive": 1,
}  # fmt: skip
PARTICIPANTS, NOUNS, COMMON_NOUNS, TRIALS = 12, 301, 250, 10_000
# word: (k, favourite, its votes, P(H0)). The last is from the text.
TABLE_2 = {
    "altruism": (8, "unselfishness", 5, 0.095),
    "forum": (4, "meeting", 9, 0.002),
    "sidewinder": (13, "snake", 11, 0.0),
    "apostle": (9, "supporter", 5, 0.062),
}
# What we call its two fitted rankers, which combine its six functions and no other.
EQUATION_3, BOOSTING = "combined_six", "boosted_six"
# ranker: (RA, EM)
TABLE_3 = {
    "L": (44.4, 12.0),
    "H": (59.1, 24.9),
    "FR": (61.6, 26.2),
    "LR": (70.4, 35.9),
    "PMI": (79.0, 46.5),
    "SD": (87.0, 56.1),
    EQUATION_3: (86.8, 58.6),
}
EQUATION_3_GAIN = TABLE_3[EQUATION_3][1] - TABLE_3["SD"][1]
# Worst first.
SIX = ("L", "H", "FR", "LR", "PMI", "SD")
LEAVES, LEAF_SHARE = 62_870, 79
BROWN_NOUNS, COMMON_SHARE = 12_218, 80
CANDIDATES = 7.4
WITHIN_TWO_LEVELS, ORACLE = 82.0, 83.3
CORRELATIONS = {"PMI-SD": 0.538, "FR-LR": 0.527, "L-FR": 0.423}
ENTROPY_GENERALISATION = 0.18
KAPPA_ELEVEN, KAPPA_TABLOID = -0.0625, 0.51
TABLOID_VOTES = (9, 2, 1, 0, 0, 0, 0, 0, 0)
CLEAR_FAVOURITE, MEAN_KAPPA, DIFFERENT_FAVOURITES = 84.4, 0.47, 249
# The percentage of favourites that have this share of the votes, or more.
STRONG_FAVOURITES, STRONG_SHARE = 70, 0.6
# Mean P(H0): of all nouns, of the common ones, and of those in the abstract supersenses.
MEAN_P, COMMON_P, ABSTRACT_P = 0.0317, 0.038, 0.11
ABSTRACT = ("act", "cognition", "communication", "quantity", "relation", "state", "time")
