# Each stage lists its data, then the code that it can reach; tests/test_pipeline.py checks the code lists.
vars:
  # The checkout's own environment, whether or not it is activated. In a Windows shell, make this just: python
  - python: PATH=.venv/bin:$PATH python

stages:
  sample:
    cmd: ${python} pipeline/sample.py
    params: [wordnet, sample]
    deps:
      - data/exclude.txt
      - data/inputs
      - pipeline/sample.py
      - pipeline/_stage.py
      - src/kindof
    outs:
      - data/work/sample.csv
      - data/work/sample.json

  gold:
    cmd: ${python} pipeline/gold.py
    params: [wordnet, gold]
    deps:
      - data/work/sample.csv
      - data/fetched
      - eval/gold
      - data/inputs
      - pipeline/gold.py
      - pipeline/_stage.py
      - src/kindof
    outs:
      - data/work/gold

  candidates:
    cmd: ${python} pipeline/candidates.py
    params: [wordnet]
    deps:
      - data/work/gold
      - data/inputs
      - pipeline/candidates.py
      - pipeline/_stage.py
      - src/kindof
    outs:
      - data/work/pairs

  features:
    cmd: ${python} pipeline/features.py
    params: [wordnet, counts, features]
    deps:
      - data/work/pairs
      - features
      - data/fetched
      - data/inputs
      - pipeline/features.py
      - pipeline/_stage.py
      - src/kindof
    outs:
      - data/work/features

  rank:
    cmd: ${python} pipeline/rank.py
    params: [wordnet, counts, features, rank]
    deps:
      - data/work/pairs
      - data/work/features
      - data/inputs
      - pipeline/rank.py
      - pipeline/_stage.py
      - src/kindof
    outs:
      - data/work/scores

  evaluate:
    cmd: ${python} pipeline/evaluate.py
    params: [wordnet, evaluate]
    deps:
      - data/work/pairs
      - data/work/features
      - data/work/scores
      - data/inputs
      - pipeline/evaluate.py
      - pipeline/_stage.py
      - src/kindof
    outs:
      - eval/results/metrics.json
      - eval/results/plots/table3.json
    metrics:
      - eval/results/summary.json

  agreement:
    cmd: ${python} pipeline/agreement.py
    params: [agreement]
    deps:
      - data/work/pairs
      - pipeline/agreement.py
      - pipeline/_stage.py
      - src/kindof
    outs:
      - eval/results/agreement.json

  utility:
    cmd: ${python} pipeline/utility.py
    deps:
      - data/stimuli
      - pipeline/utility.py
      - pipeline/_stage.py
      - src/kindof
    outs:
      - eval/results/utility.json

  report:
    cmd: ${python} pipeline/report.py
    params: [wordnet, counts]
    deps:
      - data/work/sample.json
      - eval/results/metrics.json
      - eval/results/agreement.json
      - eval/results/utility.json
      - data/inputs
      - pipeline/report.py
      - pipeline/_stage.py
      - src/kindof
    outs:
      - eval/results/report.html

plots:
  - Ranking accuracy:
      template: bar_horizontal
      x: ra
      y:
        eval/results/plots/table3.json: name
      y_label: ranker
  - Exact match:
      template: bar_horizontal
      x: em
      y:
        eval/results/plots/table3.json: name
      y_label: ranker
