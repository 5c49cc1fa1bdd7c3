"""What people are never called. Both lists are model-labelled."""


def _names(listed: str) -> frozenset[str]:
    return frozenset(name.strip() for name in listed.split(","))


DEMEANING = _names(
    """aborigine, anomaly, blackamoor, caucasoid, cretin, cripple, degenerate, deviant, deviate, freak, half-breed,
    half-caste, heathen, homo, homophile, idiot, imbecile, lunatic, lusus naturae, midget, mongoloid, monster,
    monstrosity, moron, mulatto, mutant, negro, negroid, oriental, pervert, primitive, psycho, red indian, retard,
    savage, sensualist, simpleton, stupid, unfortunate, whore"""
)
"""Names for kinds of people that demean, though WordNet 3.0 does not mark them."""

UNKIND_GUESSES = DEMEANING | _names(
    """addict, assassin, bad person, bigot, bully, cheat, con artist, convict, coward, criminal, crook, dictator, drunk,
    extremist, fool, fraudster, gangster, insult, jerk, killer, liar, loser, murderer, Nazi, offender, outlaw,
    porn star, prisoner, prostitute, racial slur, racist, robber, scoundrel, serial killer, sex offender, sex worker,
    slave, slur, stupid person, swindler, terrorist, terrorist group, thief, thug, traitor, troublemaker, tyrant,
    villain, wrongdoer"""
)
"""What a guess may not call anyone. Only a common noun at the head of a lower-case phrase can bring one of these."""
