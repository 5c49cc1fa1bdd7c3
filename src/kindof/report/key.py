"""What each code on the page stands for."""

import inspect
from collections.abc import Iterable, Mapping
from typing import Any

from kindof.features.plugin import Plugin
from kindof.report import published as paper

RANKERS = {
    "L": "Length: the candidate with the shortest name comes first.",
    "H": "Entropy: the candidate whose children are most evenly used in the Brown corpus comes first.",
    "FR": "Frequency: the candidate with the commonest name comes first.",
    "LR": "Likelihood ratio: the candidate that is most surely associated with the noun in text comes first.",
    "PMI": "Pointwise mutual information: how much more often noun and candidate occur together than by chance.",
    "SD": "Shortest distance: the nearest ancestor comes first.",
    "CU": "Category utility of the candidate among all synsets, with the words of glosses and parts as attributes.",
    "CU_parent": "Category utility of the candidate among the synsets below its parent.",
    "CU_mcrae": "Category utility, with the features that people listed in mcrae as attributes.",
    paper.EQUATION_3: "The paper's Eq. 3: a fitted, weighted sum of the ranks that its six functions give.",
    paper.BOOSTING: "Boosting, on those six.",
    "combined": "Eq. 3 on every extractor that is switched on, so not the paper's.",
    "boosted": "Boosting on every extractor that is switched on.",
    "default": "The ranker behind kindof rank.",
    "random": "What a random order is expected to score.",
}
TERMS = {
    "gold standard": "A table of answers, against which rankers are scored.",
    "synset, leaf": "One meaning in the wordnet; a leaf has no kinds below it.",
    "supersense": "One of the wordnet's broad classes, such as animal or act.",
    "candidate": "In the paper's task, an ancestor of the noun in the wordnet: snake, reptile or animal for rattler.",
    "favourite": "The answer with the most votes.",
    "the six": "The paper's ranking functions: L, H, FR, LR, PMI and SD.",
    "simple ranker": "One extractor alone, with nothing fitted. An extractor gives each candidate a number.",
    "open protocol": "Every word counts, and any answer may be given. Answers are compared as text.",
    "ancestor protocol": "The paper's task: only candidates are ranked, and only answers that are candidates count.",
}
MEASURES = {
    "Top": "The percentage of words whose first answer is one that was given most.",
    "Any": "The percentage of words whose first answer was given at all.",
    "MRR": "Mean reciprocal rank of the first answer that was given at all, times 100.",
    "MAP, P@k": "SemEval's mean average precision, and its precision in the first k answers.",
    "Spearman": "The rank correlation between a ranker's scores and graded ratings.",
    "RA": "Ranking accuracy: the percentage of (favourite, other candidate) pairs that are in the right order.",
    "EM": "Exact match: the percentage of nouns whose favourite comes first. Bare-word EM is not told the sense.",
    "RankLoss, Ties": "The number of those pairs that are in the wrong order (Eq. 1), and that have the same score.",
    "one person": "One respondent's first answer, scored against the other respondents'.",
    "ρ": "Pearson's correlation over nouns.",
    "k, N": "A noun's number of candidates; and the size of sample in the paper's formula for Table 1.",
    "P(H0)": "The chance that random votes give some candidate as many as the favourite has. Under 0.05 it is clear.",
    "Kappa, P(E)": "Agreement beyond chance, and that chance: taken from the votes, or as 1/k.",
}
UTILITY = {
    "M&S, H&Z": "The stimuli of Murphy and Smith (1982), and the three hierarchies of Hoffmann and Ziessler (1983).",
    "Cue validity": "P(category | feature), summed over features.",
    "Category validity": "P(feature | category), summed over features.",
    "Collocation": "The product of those two, summed over features.",
    "CU(c,F)": "Category utility: how much better the features F are predicted once an item is known to be in c.",
    "CU(C,F)": "The same, once it is known whether or not the item is in c.",
    "guessing, bits": "Its two forms: the gain in right guesses, and the fall in entropy.",
}


def key(metrics: Mapping[str, Any], plugins: Iterable[Plugin]) -> dict[str, dict[str, str]]:
    """Entries under their headings. Only the rankers of this run are listed; a plug-in is given its own docstring."""
    meanings = dict(RANKERS)
    for plugin in plugins:
        summary = (inspect.getdoc(plugin.function) or f"Your own {plugin.kind}.").partition("\n\n")[0]
        if plugin.own_name:
            meanings[plugin.name] = f"Replaced in this run by {plugin.own_name}. {summary}"
        else:
            meanings.setdefault(plugin.name, summary)
    rankers = {}
    for result in metrics.values():
        for name in [*result["asked"], *result["not_applicable"]]:
            if name in result["predictions"]:
                rankers[name] = "Another system's answers, from eval/predictions."
            else:
                rankers[name] = meanings.get(name) or f"Fitted on {result['fitted_on'].get(name, 'a gold standard')}."
    rankers["random"] = RANKERS["random"]
    return {"Rankers": rankers, "Measures": MEASURES, "Terms": TERMS, "Category utility": UTILITY}
