# `prepare` writes a digest of each stage's code to data/work/code, so a stage reruns when its code changes, and not for
# a comment. See docs/pipeline.md.
vars:
  # The project's own environment, whether or not it is activated. In a Windows shell, make this just: python
  - python: PATH="$DVC_ROOT/.venv/bin:$PATH" PYTHONPATH="src:$PYTHONPATH" python

stages:
  prepare:
    cmd: ${python} pipeline/prepare.py
    always_changed: true
    outs: [data/work/code]
  sample:
    cmd: ${python} pipeline/sample.py
    params: [wordnet, sample]
    deps: [data/work/code/sample, data/inputs, data/exclude.txt]
    outs: [data/work/sample.csv, data/work/sample.json]
  gold:
    cmd: ${python} pipeline/gold.py
    params: [wordnet, gold]
    deps: [data/work/code/gold, data/inputs, data/work/sample.csv, data/fetched, eval/gold]
    outs: [data/work/gold]
  candidates:
    cmd: ${python} pipeline/candidates.py
    params: [wordnet]
    deps: [data/work/code/candidates, data/inputs, data/work/gold]
    outs: [data/work/pairs]
  features:
    cmd: ${python} pipeline/features.py
    params: [wordnet, counts, features]
    deps: [data/work/code/features, data/inputs, data/work/gold, data/work/pairs, data/fetched, features]
    outs: [data/work/features]
  rank:
    cmd: ${python} pipeline/rank.py
    params: [wordnet, counts, features, rank]
    deps: [data/work/code/rank, data/inputs, data/work/gold, data/work/pairs, data/work/features, data/fetched,
           features, eval/predictions]
    outs: [data/work/scores]
  evaluate:
    cmd: ${python} pipeline/evaluate.py
    params: [wordnet, evaluate]
    deps: [data/work/code/evaluate, data/inputs, data/work/gold, data/work/pairs, data/work/features, data/work/scores,
           data/fetched]
    outs: [eval/results/metrics.json, eval/results/tidy.csv, eval/results/plots/table3.json, eval/results/plots/open.json]
    metrics: [eval/results/summary.json]
  agreement:
    cmd: ${python} pipeline/agreement.py
    params: [wordnet, agreement]
    deps: [data/work/code/agreement, data/inputs, data/work/pairs]
    outs: [eval/results/agreement.json]
  utility:
    cmd: ${python} pipeline/utility.py
    deps: [data/work/code/utility, data/stimuli]
    outs: [eval/results/utility.json]
  report:
    cmd: ${python} pipeline/report.py
    params: [wordnet, counts, features]
    deps: [data/work/code/report, data/inputs, data/work/sample.json, data/work/gold, features,
           eval/results/metrics.json, eval/results/agreement.json, eval/results/utility.json]
    outs: [eval/results/report.html]

plots:
  - Top: {template: bar_horizontal, x: top, y: {eval/results/plots/open.json: name}, y_label: ranker}
  - Ranking accuracy: {template: bar_horizontal, x: ra, y: {eval/results/plots/table3.json: name}, y_label: ranker}
  - Exact match: {template: bar_horizontal, x: em, y: {eval/results/plots/table3.json: name}, y_label: ranker}
