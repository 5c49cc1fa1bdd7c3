# The snapshots. These stages are frozen, so that `dvc repro` needs no raw source; see docs/snapshots.md.
# `deps` are checked on every `dvc repro`. Raw sources are not in the repository, so they are only listed, under `meta`.
stages:
  taxonomy:
    cmd: python build.py taxonomy
    outs:
    - ../src/kindof/snapshots/taxonomy.kindof:
        cache: false
        persist: true
    frozen: true
    meta:
      raw:
      - raw/nltk_data/corpora/wordnet
  brown:
    cmd: python build.py brown
    deps:
    - ../src/kindof/snapshots/taxonomy.kindof
    outs:
    - ../src/kindof/snapshots/brown.kindof:
        cache: false
        persist: true
    frozen: true
    meta:
      raw:
      - raw/nltk_data/corpora/brown
  counts:
    cmd: python build.py counts
    deps:
    - ../src/kindof/snapshots/taxonomy.kindof
    outs:
    - ../src/kindof/snapshots/counts.kindof:
        cache: false
        persist: true
    frozen: true
    meta:
      raw:
      - raw/dictd
      - raw/nltk_data/corpora/framenet_v17/lu
      - raw/nltk_data/corpora/gutenberg
      - raw/nltk_data/corpora/inaugural
      - raw/nltk_data/corpora/masc_tagged
      - raw/nltk_data/corpora/movie_reviews
      - raw/nltk_data/corpora/state_union
      - raw/nltk_data/corpora/wordnet2021
      - raw/nltk_data/corpora/wordnet31
  lm:
    cmd: python build.py lm
    deps:
    - ../src/kindof/snapshots/taxonomy.kindof
    outs:
    - lm.kindof:
        cache: false
        persist: true
    frozen: true
  encoder:
    cmd: python build.py encoder
    deps:
    - ../src/kindof/snapshots/taxonomy.kindof
    - labels
    outs:
    - ../src/kindof/snapshots/encoder.kindof:
        cache: false
        persist: true
    frozen: true
  answers:
    cmd: python build.py answers
    deps:
    - ../src/kindof/snapshots/counts.kindof
    - ../src/kindof/snapshots/encoder.kindof
    - ../src/kindof/snapshots/taxonomy.kindof
    - labels
    - lm.kindof
    - model_labelled.csv
    outs:
    - ../src/kindof/snapshots/basic.kindof:
        cache: false
        persist: true
    - ../src/kindof/snapshots/names.kindof:
        cache: false
        persist: true
    - ../src/kindof/snapshots/superordinate.kindof:
        cache: false
        persist: true
    frozen: true
  guess:
    cmd: python build.py guess
    deps:
    - ../src/kindof/snapshots/names.kindof
    - labels
    outs:
    - ../src/kindof/snapshots/guess.kindof:
        cache: false
        persist: true
    frozen: true
  context:
    cmd: python build.py context
    deps:
    - ../src/kindof/snapshots/names.kindof
    - labels
    outs:
    - ../src/kindof/snapshots/context.kindof:
        cache: false
        persist: true
    frozen: true
    meta:
      raw:
      - raw/nltk_data/corpora/semcor
