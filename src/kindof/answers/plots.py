"""The picture that `kindof explain` draws."""

from matplotlib.figure import Figure

from kindof.answers.explanation import Explanation
from kindof.core.pictures import BLUE, GREY, ORANGE, literal, panels


def hierarchy(explanation: Explanation) -> Figure:
    """The paper's Figure 1, for any word, with each candidate's gloss, features and probability beside it."""
    nodes, answer = explanation.nodes, explanation.answer
    row = {node.synset: at for at, node in enumerate(nodes)}
    lane: dict[str, int] = {nodes[-1].synset: 0}
    for node in reversed(nodes):
        for at, parent in enumerate(node.parents):
            lane[parent] = min(lane.get(parent, 99), lane[node.synset] + at)
    figure, (tree, bars) = panels(1, 2, (10.5, 0.9 + 0.52 * len(nodes)), sharey=True, width_ratios=[6, 1])
    left = max(lane.values()) * 0.03 + 0.025
    for at, node in enumerate(nodes):
        for parent in node.parents:
            x = [lane[node.synset] * 0.03, lane[parent] * 0.03]
            bend = [at, at - 0.5, row[parent] + 0.5, row[parent]]
            tree.plot([x[0], max(x), max(x), x[1]], bend, color=GREY, linewidth=1.2)
        colour = ORANGE if node.synset == answer.synset else "black" if node is nodes[-1] else BLUE
        tree.plot(lane[node.synset] * 0.03, at, "o", color=colour, zorder=3)
        tree.text(left, at, literal(node.label), color=colour, fontweight="bold", va="center")
        gloss = node.gloss if len(node.gloss) < 88 else f"{node.gloss[:85]}…"
        tree.text(left + 0.27, at - 0.14, literal(gloss), fontsize=8, va="center")
        features = "   ".join(
            f"{name} {value:.3g}" if abs(value) < 1000 else f"{name} {value:.0f}"
            for name, value in node.features.items()
        )
        tree.text(left + 0.27, at + 0.2, literal(features), fontsize=7.5, color="#5a6472", va="center")
        if node.probability is not None:
            bars.barh(at, node.probability, 0.5, color=colour)
            bars.text(node.probability + 0.03, at, f"{node.probability:.2f}", fontsize=8, va="center")
    tree.set(xlim=(-0.02, 1.05), ylim=(len(nodes) - 0.5, -0.6))
    tree.set_title(literal(f"{answer.input}: a kind of {answer.answer}"), loc="left")
    tree.axis("off")
    bars.set(xlim=(0, 1.3), xticks=[0, 0.5, 1], yticks=[], xlabel="Probability")
    return figure
