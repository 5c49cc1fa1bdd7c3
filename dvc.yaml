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
      - src/kindof/snapshots/taxonomy.kindof
      - data/inputs
      - src/kindof/snapshots/brown.kindof
      - src/kindof/snapshots/counts.kindof
      - pipeline/_stage.py
      - pipeline/sample.py
      - src/kindof/core/arrays.py
      - src/kindof/counts/file.py
      - src/kindof/counts/infinigram.py
      - src/kindof/core/errors.py
      - src/kindof/core/files.py
      - src/kindof/gold/genus.py
      - src/kindof/gold/table.py
      - src/kindof/gold/votes.py
      - src/kindof/lexicon
      - src/kindof/candidates/pairs.py
      - src/kindof/gold/sample.py
      - src/kindof/counts/resources.py
      - src/kindof/core/store.py
      - src/kindof/tables/numbers.py
      - src/kindof/tables/reader.py
      - src/kindof/core/terminal.py
      - src/kindof/core/version.py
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
      - src/kindof/gold/quoted.csv
      - src/kindof/snapshots/taxonomy.kindof
      - data/inputs
      - pipeline/_stage.py
      - pipeline/gold.py
      - src/kindof/core/arrays.py
      - src/kindof/counts/file.py
      - src/kindof/counts/infinigram.py
      - src/kindof/core/errors.py
      - src/kindof/core/files.py
      - src/kindof/gold/genus.py
      - src/kindof/gold/human.py
      - src/kindof/gold/sources.py
      - src/kindof/gold/table.py
      - src/kindof/gold/votes.py
      - src/kindof/lexicon
      - src/kindof/candidates/pairs.py
      - src/kindof/gold/sample.py
      - src/kindof/counts/resources.py
      - src/kindof/core/store.py
      - src/kindof/tables/numbers.py
      - src/kindof/tables/reader.py
      - src/kindof/core/terminal.py
      - src/kindof/core/version.py
    outs:
      - data/work/gold

  candidates:
    cmd: ${python} pipeline/candidates.py
    params: [wordnet]
    deps:
      - data/work/gold
      - src/kindof/snapshots/taxonomy.kindof
      - data/inputs
      - pipeline/_stage.py
      - pipeline/candidates.py
      - src/kindof/core/arrays.py
      - src/kindof/core/errors.py
      - src/kindof/core/files.py
      - src/kindof/gold/human.py
      - src/kindof/gold/votes.py
      - src/kindof/lexicon
      - src/kindof/candidates/pairs.py
      - src/kindof/core/store.py
      - src/kindof/core/terminal.py
      - src/kindof/core/version.py
    outs:
      - data/work/pairs

  features:
    cmd: ${python} pipeline/features.py
    params: [wordnet, counts, features]
    deps:
      - data/work/pairs
      - features
      - data/fetched
      - src/kindof/snapshots/taxonomy.kindof
      - data/inputs
      - src/kindof/snapshots/brown.kindof
      - src/kindof/snapshots/counts.kindof
      - pipeline/_stage.py
      - pipeline/features.py
      - src/kindof/core/arrays.py
      - src/kindof/categories/attributes.py
      - src/kindof/categories/measures.py
      - src/kindof/counts/file.py
      - src/kindof/counts/infinigram.py
      - src/kindof/core/errors.py
      - src/kindof/features
      - src/kindof/core/files.py
      - src/kindof/gold/human.py
      - src/kindof/gold/votes.py
      - src/kindof/lexicon
      - src/kindof/candidates/pairs.py
      - src/kindof/counts/resources.py
      - src/kindof/core/store.py
      - src/kindof/core/terminal.py
      - src/kindof/core/version.py
    outs:
      - data/work/features

  rank:
    cmd: ${python} pipeline/rank.py
    params: [wordnet, rank]
    deps:
      - data/work/pairs
      - data/work/features
      - src/kindof/snapshots/taxonomy.kindof
      - data/inputs
      - src/kindof/snapshots/superordinate.kindof
      - pipeline/_stage.py
      - pipeline/rank.py
      - src/kindof/rankers/default/carry.py
      - src/kindof/rankers/default/packing.py
      - src/kindof/rankers/default/table.py
      - src/kindof/core/arrays.py
      - src/kindof/core/errors.py
      - src/kindof/core/files.py
      - src/kindof/gold/votes.py
      - src/kindof/lexicon
      - src/kindof/candidates/pairs.py
      - src/kindof/rankers
      - src/kindof/core/store.py
      - src/kindof/core/terminal.py
      - src/kindof/core/version.py
    outs:
      - data/work/scores

  evaluate:
    cmd: ${python} pipeline/evaluate.py
    params: [wordnet, evaluate]
    deps:
      - data/work/pairs
      - data/work/features
      - data/work/scores
      - src/kindof/snapshots/taxonomy.kindof
      - data/inputs
      - pipeline/_stage.py
      - pipeline/evaluate.py
      - src/kindof/rankers/default/carry.py
      - src/kindof/rankers/default/packing.py
      - src/kindof/rankers/default/table.py
      - src/kindof/core/arrays.py
      - src/kindof/counts/file.py
      - src/kindof/counts/infinigram.py
      - src/kindof/core/errors.py
      - src/kindof/evaluation/analyses.py
      - src/kindof/evaluation/ceiling.py
      - src/kindof/evaluation/inference.py
      - src/kindof/evaluation/metrics.py
      - src/kindof/evaluation/summary.py
      - src/kindof/features/base.py
      - src/kindof/features/paper.py
      - src/kindof/core/files.py
      - src/kindof/gold/genus.py
      - src/kindof/gold/human.py
      - src/kindof/gold/sources.py
      - src/kindof/gold/table.py
      - src/kindof/gold/votes.py
      - src/kindof/lexicon
      - src/kindof/candidates/pairs.py
      - src/kindof/rankers
      - src/kindof/counts/resources.py
      - src/kindof/core/store.py
      - src/kindof/tables/numbers.py
      - src/kindof/tables/reader.py
      - src/kindof/core/terminal.py
      - src/kindof/core/version.py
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
      - pipeline/_stage.py
      - pipeline/agreement.py
      - src/kindof/core/arrays.py
      - src/kindof/core/errors.py
      - src/kindof/evaluation/agreement.py
      - src/kindof/core/files.py
      - src/kindof/gold/votes.py
      - src/kindof/lexicon
      - src/kindof/candidates/pairs.py
      - src/kindof/report/claims.py
      - src/kindof/report/published.py
      - src/kindof/core/store.py
      - src/kindof/core/terminal.py
      - src/kindof/core/version.py
    outs:
      - eval/results/agreement.json

  utility:
    cmd: ${python} pipeline/utility.py
    deps:
      - data/stimuli
      - pipeline/_stage.py
      - pipeline/utility.py
      - src/kindof/core/arrays.py
      - src/kindof/categories/levels.py
      - src/kindof/categories/measures.py
      - src/kindof/core/errors.py
      - src/kindof/evaluation/agreement.py
      - src/kindof/core/files.py
      - src/kindof/gold/votes.py
      - src/kindof/lexicon
      - src/kindof/candidates/pairs.py
      - src/kindof/report/claims.py
      - src/kindof/report/corter_gluck.py
      - src/kindof/report/published.py
      - src/kindof/core/store.py
      - src/kindof/tables/numbers.py
      - src/kindof/tables/reader.py
      - src/kindof/core/terminal.py
      - src/kindof/core/version.py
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
      - src/kindof/report/report.html
      - src/kindof/snapshots/taxonomy.kindof
      - data/inputs
      - src/kindof/snapshots/brown.kindof
      - src/kindof/snapshots/counts.kindof
      - src/kindof/snapshots/superordinate.kindof
      - pipeline/_stage.py
      - pipeline/report.py
      - src/kindof/answers/answerer.py
      - src/kindof/rankers/default/carry.py
      - src/kindof/rankers/default/context.py
      - src/kindof/answers/explanation.py
      - src/kindof/rankers/default/packing.py
      - src/kindof/answers/results.py
      - src/kindof/answers/rivals.py
      - src/kindof/rankers/default/table.py
      - src/kindof/core/arrays.py
      - src/kindof/categories/attributes.py
      - src/kindof/categories/levels.py
      - src/kindof/categories/measures.py
      - src/kindof/counts/file.py
      - src/kindof/counts/infinigram.py
      - src/kindof/core/errors.py
      - src/kindof/evaluation/agreement.py
      - src/kindof/evaluation/formats.py
      - src/kindof/features
      - src/kindof/core/files.py
      - src/kindof/gold/genus.py
      - src/kindof/gold/human.py
      - src/kindof/gold/table.py
      - src/kindof/gold/votes.py
      - src/kindof/lexicon
      - src/kindof/candidates/pairs.py
      - src/kindof/report/claims.py
      - src/kindof/report/published.py
      - src/kindof/report/report.py
      - src/kindof/gold/sample.py
      - src/kindof/core/pictures.py
      - src/kindof/rankers/boosted.py
      - src/kindof/rankers/combined.py
      - src/kindof/rankers/training.py
      - src/kindof/counts/resources.py
      - src/kindof/core/store.py
      - src/kindof/tables/numbers.py
      - src/kindof/tables/reader.py
      - src/kindof/core/terminal.py
      - src/kindof/core/version.py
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
