"""Inputs made by rule from the lexicon's, of kinds that users bring and that the labellers wrote few of."""

import string
from collections.abc import Iterator, Sequence
from random import Random

from kindof.build.labels import TITLE_LISTS, Entry
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy

KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
BEFORE = """organic, fresh, large, small, premium, classic, original, new, used, vintage, black, white, blue, red, mini,
deluxe, heavy duty, 2, 3 large, set of 4, pack of 6, homemade, natural, professional, assorted"""
AFTER = """1 kg, 500 g, 250g, 5 oz, 16 fl oz, 1L, 750 ml, 2 lb, 4 pack, 12 ct, x2, (large), (2 pack), - blue, - red,
/ white, black, size M, XL, 15 inch, 30 cm, set, family size, for kids, for men, for home use, from Italy, from Japan,
with case, without sugar, in a box, made in Spain, made from wood, on sale, 2nd hand, model 300, Pro"""
PERSON = ("person", "name")
FLAVOURS = frozenset(["fruit", "vegetable", "herb", "spice", "nut", "meat", "berry"])
FOODS = FLAVOURS | {"food", "dish", "dessert", "snack", "drink", "sauce", "pasta", "bread", "cheese", "dairy product"}
CAPITALISED_NAMES, CAPITALISED_NOUNS = 0.7, 0.3
GOODS = ("artifact", "food", "plant")
CALLINGS = frozenset(["actor", "actress", "singer", "athlete", "politician", "author", "scientist", "artist"])


class Maker:
    """Each method makes that many entries, or none if the lexicon has nothing to make them from."""

    def __init__(self, entries: Sequence[Entry], taxonomy: Taxonomy, random: Random) -> None:
        self._things = [entry for entry in entries if entry.meanings]
        self._taxonomy, self._random = taxonomy, random

    def _drawn(self, entries: Sequence[Entry], count: int) -> list[Entry]:
        return self._random.choices(entries, k=count) if entries else []

    def _one_of(self, phrases: str) -> str:
        return self._random.choice(phrases.split(",")).strip()

    def _is_for_sale(self, entry: Entry) -> bool:
        """Whether it is a lower-case word whose first sense is an artifact, a food or a plant."""
        taxonomy = self._taxonomy
        word = taxonomy.words.find(entry.text)
        if word is None:
            return False
        synset = taxonomy.member_synset[taxonomy.senses[word][0]]
        return taxonomy.supersenses[taxonomy.supersense[synset]] in GOODS

    def recased(self, entries: Sequence[Entry], proper: set[str]) -> Iterator[Entry]:
        """Each entry once, in a letter case that users might give it. `proper` has the categories of proper names."""
        for entry in entries:
            is_proper = bool(entry.meanings) and entry.meanings[0][0] in proper
            if entry.list in TITLE_LISTS:
                yield entry
            elif self._random.random() < (CAPITALISED_NAMES if is_proper else CAPITALISED_NOUNS):
                yield entry._replace(text=string.capwords(entry.text)) if entry.text.islower() else entry
            else:
                yield entry._replace(text=entry.text.lower())

    def titles(self, count: int) -> Iterator[Entry]:
        """Things as a shop might list them."""
        brands = [entry.text for entry in self._things if "brand" in entry.meanings[0][:2]]
        for entry in self._drawn([entry for entry in self._things if self._is_for_sale(entry)], count):
            words = [entry.text]
            if self._random.random() < 0.5:
                words.insert(0, self._one_of(BEFORE))
            if brands and self._random.random() < 0.3:
                words.insert(0, self._random.choice(brands))
            if len(words) == 1 or self._random.random() < 0.6:
                words.append(self._one_of(AFTER))
            text = " ".join(words)
            text = text.title() if self._random.random() < 0.5 else text
            yield entry._replace(text=text, list="listings", meanings=entry.meanings[:1])

    def flavoured(self, count: int) -> Iterator[Entry]:
        """A food with its flavours, as in 'Lemon Thyme Linguine' or 'Yogurt Blueberry'. They never name the thing."""
        foods = [entry for entry in self._things if entry.text.islower() and FOODS.intersection(entry.meanings[0])]
        flavours = [entry for entry in foods if entry.list == "nouns" and FLAVOURS.intersection(entry.meanings[0][:1])]
        dishes = [
            entry for entry in foods if not FLAVOURS.intersection(entry.meanings[0][:1]) and entry.list != "titles"
        ]
        for entry in self._drawn(dishes, count):
            words = [each.text for each in self._drawn(flavours[: len(flavours) // 2], self._random.randint(0, 3))]
            words.insert(0 if self._random.random() < 0.2 else len(words), entry.text)
            if len(words) == 1 or self._random.random() < 0.4:
                words.insert(0, self._one_of(BEFORE))
            yield entry._replace(text=" ".join(words).title(), list="listings", meanings=entry.meanings[:1])

    def reordered(self, count: int) -> Iterator[Entry]:
        """A title that ends in its product, with that moved forward: 'Protein Bar Chocolate Peanut Butter'."""
        titles = [entry for entry in self._things if entry.list == "titles" and entry.everyday]
        for entry in self._drawn([each for each in titles if each.key.endswith(" " + fold(each.everyday))], count):
            words, length = entry.text.split(), len(entry.everyday.split())
            others, product = words[:-length], words[-length:]
            cut = self._random.randint(0, len(others) // 2)
            yield entry._replace(text=" ".join(others[:cut] + product + others[cut:]), list="listings")

    def namesakes(self, count: int) -> Iterator[Entry]:
        """A noun as the name of something else, which a bracket gives: 'Mercury (band)'."""
        nouns = [entry for entry in self._things if entry.list == "nouns"]
        names = [entry for entry in self._things if entry.list == "names" and not entry.text.islower()]
        for noun, name in zip(self._drawn(nouns, count), self._drawn(names, count), strict=False):
            text = f"{noun.text.title()} ({name.meanings[0][0]})"
            yield name._replace(text=text, list="namesakes", meanings=name.meanings[:1])

    def strangers(self, count: int) -> Iterator[Entry]:
        """One person's first name with another's last: somebody of whom nothing is known."""
        full_names = [entry for entry in self._things if entry.text.istitle() and entry.text.count(" ") == 1]
        people = [entry for entry in full_names if not CALLINGS.isdisjoint(entry.meanings[0])]
        for first, last in zip(self._drawn(people, count), self._drawn(people, count), strict=True):
            yield Entry(f"{first.text.split()[0]} {last.text.split()[1]}", "strangers", (PERSON,), "")

    def private_people(self, count: int) -> Iterator[Entry]:
        """The same from the lexicon's first names and surnames, whose bearers need not be famous."""
        firsts = [entry for entry in self._things if "first name" in entry.meanings[0]]
        lasts = [entry for entry in self._things if "surname" in entry.meanings[0]]
        for first, last in zip(self._drawn(firsts, count), self._drawn(lasts, count), strict=False):
            yield Entry(f"{first.text} {last.text}".title(), "strangers", (PERSON,), "")

    def typos(self, count: int, shortest: int) -> Iterator[Entry]:
        """Common entries with a letter left out, doubled, changed, or swapped with the next."""
        nouns = [entry for entry in self._things if entry.list == "nouns" and len(entry.text) >= shortest]
        compounds = [entry for entry in self._things if entry.list == "names" and entry.text.count(" ") == 1]
        # The commoner a word, the more often it is mistyped.
        for entry in self._drawn(4 * nouns[: len(nouns) // 6] + nouns[: len(nouns) // 2] + compounds, count):
            text = entry.text
            at = self._random.randrange(1, len(text) - 1)
            this, following, other = text[at], text[at + 1], self._random.choice("aeioulnrst")
            slip = self._random.choice([following, this + this + following, other + following, following + this])
            if slip != this + following:
                yield entry._replace(text=text[:at] + slip + text[at + 2 :], list="typos")

    def gibberish(self, count: int) -> Iterator[Entry]:
        for _ in range(count):
            words = [self._nonsense() for _ in range(self._random.choice([1, 1, 1, 2, 3]))]
            yield Entry(" ".join(words), "gibberish", (), "")

    def _nonsense(self) -> str:
        """Random letters, a code, or keys struck along a row."""
        random = self._random
        length, row = random.randint(4, 10), random.choice(KEYBOARD)
        start = random.randrange(len(row) - 3)
        spellings = [
            random.choices(string.ascii_lowercase, k=length),
            random.choices("bcdfghjklmnpqrstvwxz", k=length - 1),
            random.choices(string.ascii_lowercase + 2 * string.digits, k=length + 2),
            random.choices(row, k=length),
            list(row[start : start + length]),
        ]
        return "".join(random.choice(spellings))
