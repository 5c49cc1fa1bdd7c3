"""All that is known of some texts without a gold standard: their offers, and the ways in which they can be alike."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np
from scipy import sparse

from kindof.core.arrays import Floats
from kindof.gold.votes import bare_word
from kindof.lexicon.lookup import UnknownNounError
from kindof.rankers.base import GUESSED, KNOWN, Query, Ranking
from kindof.rankers.default.ranker import DefaultRanker
from kindof.rankers.default.senses import member_by_id
from kindof.rankers.model.offers import STEP_UP, WORD, Offer, Offerer, Senses

VIEWS = ("spelling", "words", "wordnet", "answers")
"""The ways in which texts are alike by the traits that they share. They are also alike by `meaning`."""
ABOUT = (
    *("capital", "capitals", "upper", "words", "letters"),
    *("guessed", "seen_by_default", "senses", "first_sense", "proper", "sureness"),
)
"""What is known of a text itself. The numbers are coarse, so that trees cannot tell single words by them."""
TRAITS = 1 << 18
"""The number of columns that traits are hashed into."""
GRAMS = (3, 4, 5)
ENCODER_OFFERS = 12

Traits = Mapping[str, float]


@dataclass(frozen=True)
class Profiles:
    """Some texts, a row for each, in the forms in which they are compared."""

    meaning: Floats
    """The encoder's unit vectors. For a language other than English there are no columns."""
    traits: dict[str, Any]
    """For each of some `VIEWS`, a sparse matrix of the weights of traits."""

    def __getitem__(self, rows: slice) -> "Profiles":
        return Profiles(self.meaning[rows], {view: matrix[rows] for view, matrix in self.traits.items()})

    @classmethod
    def joined(cls, parts: Sequence["Profiles"]) -> "Profiles":
        traits = {view: sparse.vstack([part.traits[view] for part in parts], "csr") for view in parts[0].traits}
        return cls(np.concatenate([part.meaning for part in parts]), traits)


@dataclass(frozen=True)
class Clues:
    texts: list[str]
    rankings: list[Ranking]
    """The default ranker's."""
    offers: list[dict[str, Offer]]
    about: Floats
    """A column for each of `ABOUT`."""
    profiles: Profiles

    def __getitem__(self, rows: slice) -> "Clues":
        return Clues(self.texts[rows], self.rankings[rows], self.offers[rows], self.about[rows], self.profiles[rows])


class Reader:
    """Finds the clues to texts under one wordnet. Only English ones go to the encoder."""

    def __init__(self, default: DefaultRanker) -> None:
        self.default, self.taxonomy, self.offerer = default, default.taxonomy, Offerer(default)
        self._encoder = None
        if self.taxonomy.is_english:
            from kindof.rankers.default.encoder import shipped_encoder

            self._encoder = shipped_encoder()

    @property
    def judges_things(self) -> bool:
        """Whether the default ranker answers for any thing. If not, its having no answer says nothing of a text."""
        return self.default.namer is not None

    def snapshots(self) -> dict[str, Any]:
        """The digests of the shipped files that the clues depend on."""
        encoder = self._encoder and self._encoder.store.digest
        return {**self.default.settings(), "encoder": encoder, "taxonomy": self.taxonomy.store.digest}

    def spelt_out(self, query: Query) -> Query:
        """A query whose text is an id, as its word in that sense. Any other is unchanged."""
        try:
            member = member_by_id(self.taxonomy, query.text)
        except UnknownNounError:
            return query
        return query if member is None else Query(self.taxonomy.lemmas[member], query.sense or query.text)

    def word_key(self, text: str) -> str:
        """What all the forms, senses and ids of one word have in common."""
        return self.offerer.key(self.spelt_out(Query(text)).text) or text

    def clues(self, queries: Sequence[Query]) -> Clues:
        queries = list(map(self.spelt_out, queries))
        rankings = self.default.rank(queries)
        texts = [_without_hint(query.text, ranking) for query, ranking in zip(queries, rankings, strict=True)]
        unusual = self._unusual_meanings(queries, texts, rankings)
        settled = [Query(texts[at], rankings[at].sense) for at in unusual if rankings[at].sense]
        in_that_sense = dict(zip(settled, self.default.rank(settled), strict=True))
        meaning, guesses = self._encoded([unusual.get(at, text) for at, text in enumerate(texts)])
        offers, about = [], []
        traits: dict[str, list[Traits]] = {view: [] for view in VIEWS}
        for at, (text, ranking, guessed) in enumerate(zip(texts, rankings, guesses, strict=True)):
            meant = in_that_sense.get(Query(text, ranking.sense), ranking) if at in unusual else ranking
            senses = self.offerer.senses(text, meant)
            offers.append(self.offerer.offers(text, meant, senses, guessed))
            about.append(self._about(text, meant, senses["own"]))
            # In an unusual meaning, a word is not like those that are spelt like it.
            spelt = "" if at in unusual else text
            traits["spelling"].append(self._spelling(spelt))
            traits["words"].append(self._words(spelt, senses["own"]))
            traits["wordnet"].append(self._place_in_wordnet(senses))
            traits["answers"].append(_answers(offers[-1]))
        profiles = Profiles(meaning, {view: _hashed(rows) for view, rows in traits.items()})
        return Clues(texts, rankings, offers, np.array(about, np.float32).reshape(-1, len(ABOUT)), profiles)

    def _unusual_meanings(self, queries: Sequence[Query], texts: list[str], rankings: list[Ranking]) -> dict[int, str]:
        """By position, where a sense, context or hint changes a text's meaning: its name in the new one."""
        steered = [at for at, query in enumerate(queries) if query != Query(texts[at])]
        bare = self.default.rank([Query(texts[at]) for at in steered])
        return {
            at: best.word
            for at, usual in zip(steered, bare, strict=True)
            if (best := rankings[at].best) and rankings[at].sense != usual.sense
        }

    def name_profiles(self, names: Sequence[str]) -> Profiles:
        """For comparing a text with the names themselves, by meaning and spelling."""
        return Profiles(self._encoded(names)[0], {"spelling": _hashed([self._spelling(name) for name in names])})

    def _encoded(self, texts: Sequence[str]) -> tuple[Floats, list[list[tuple[str, float]]]]:
        """Each text's vector, and the encoder's likeliest names for it."""
        guesses: list[list[tuple[str, float]]] = [[] for _ in texts]
        if self._encoder is None:
            return np.zeros((len(texts), 0), np.float32), guesses
        vectors, names = np.zeros((len(texts), self._encoder.store.meta["width"]), np.float16), self._encoder.names.all
        for batch in self._encoder.batches(texts):
            vectors[batch.positions] = batch.vectors
            likeliest = np.argpartition(batch.log_p, -ENCODER_OFFERS, axis=1)[:, -ENCODER_OFFERS:]
            for position, log_p, columns in zip(batch.positions, batch.log_p, likeliest, strict=True):
                guesses[position] = [(names[column], float(np.exp(log_p[column]))) for column in columns]
        # A model's file keeps half precision, so the model is fitted on that too.
        return vectors.astype(np.float32), guesses

    def _about(self, text: str, ranking: Ranking, own: Senses) -> list[float]:
        words = text.split() or [""]
        about = {
            "capital": text[:1].isupper(),
            "capitals": sum(word[:1].isupper() for word in words) / len(words),
            "upper": text.isupper(),
            "words": len(words),
            "letters": len(text) // 4,
            "guessed": ranking.source == GUESSED or not ranking.candidates,
            "seen_by_default": self.default.has_seen(self.taxonomy.fold(text)),
            "senses": len(own),
            "first_sense": round(own[0][1], 1) if own else 0,
            "proper": sum(weight * self.taxonomy.proper[synset] for synset, weight in own),
            "sureness": round(ranking.best.probability, 1) if ranking.best else 0,
        }
        return [about[name] for name in ABOUT]

    def _spelling(self, text: str) -> Traits:
        padded = f" {self.taxonomy.fold(text)} "
        return {padded[start : start + size]: 1 for size in GRAMS for start in range(len(padded) - size + 1)}

    def _words(self, text: str, own: Senses) -> Traits:
        """Its words, with more weight on those at either end; its shape; and the words of its glosses."""
        words = WORD.findall(self.taxonomy.fold(text)) or [""]
        traits: dict[str, float] = dict.fromkeys(words, 1)
        traits |= {f"first {words[0]}": 0.7, f"last {words[-1]}": 1, f"ends {words[-1][-4:]}": 0.7}
        traits[f"shape {[word[:1].isupper() for word in text.split()[:4]]} {text.isupper()}"] = 1
        for synset, weight in own if self.taxonomy.is_english else []:
            for word in self.offerer.gloss_words(synset):
                traits[word] = max(traits.get(word, 0), 0.6 * weight**0.5)
        return traits

    def _place_in_wordnet(self, senses: dict[str, Senses]) -> Traits:
        """The synsets above it; for a text that the wordnet lacks, above its head and the default's answers."""
        taxonomy, traits = self.taxonomy, defaultdict[str, float](float)
        for synset, weight in senses["own"] or [*senses["head"], *senses["answer"]]:
            for distance, above in self.offerer.at_and_above(synset):
                traits[taxonomy.names[above]] += weight * STEP_UP ** (distance / 2)
        return {name: weight**0.5 for name, weight in traits.items()}


def _without_hint(text: str, ranking: Ranking) -> str:
    """A known word's hint, as in "bat (animal)", has done its work in the default ranker's `ranking`."""
    return bare_word(text) if ranking.source == KNOWN else text


def _answers(offers: dict[str, Offer]) -> Traits:
    """What the default ranker and the encoder would call it."""
    chances = {key: each.evidence.get("default", 0) + each.evidence.get("encoder", 0) for key, each in offers.items()}
    return {key: chance**0.5 for key, chance in chances.items() if chance}


def _hashed(rows: Sequence[Traits]) -> Any:
    columns = [crc32(trait.encode(errors="replace")) % TRAITS for row in rows for trait in row]
    weights = np.array([weight for row in rows for weight in row.values()], np.float32)
    starts = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_array((weights, np.array(columns, np.int32), starts), shape=(len(rows), TRAITS))
    matrix.sum_duplicates()
    return matrix
