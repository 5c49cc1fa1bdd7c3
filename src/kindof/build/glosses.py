"""Glosses as the encoder reads them."""

import re

from kindof.lexicon.taxonomy import Taxonomy


def blind_gloss(taxonomy: Taxonomy, synset: int) -> str:
    """A gloss without the synset's own lemmas, which would bring their other meanings to mind."""
    gloss = taxonomy.glosses[synset]
    for member in taxonomy.members(synset):
        if (lemma := taxonomy.lemmas[member]) in gloss:
            gloss = re.sub(rf"\b{re.escape(lemma)}\b", "it", gloss)
    return gloss
