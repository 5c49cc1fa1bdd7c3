from sklearn.ensemble import RandomForestClassifier

from kindof import ranker


@ranker
def forest(trees=100):
    return RandomForestClassifier(n_estimators=trees, min_samples_leaf=5, random_state=0)
