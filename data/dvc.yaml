# The snapshots. These stages are frozen, so that `dvc repro` needs no raw source; see docs/snapshots.md.
stages:
  taxonomy:
    cmd: python build.py taxonomy
    deps:
    - raw/nltk_data/corpora/wordnet
    outs:
    - ../src/kindof/snapshots/taxonomy.kindof:
        cache: false
        persist: true
    frozen: true
  brown:
    cmd: python build.py brown
    deps:
    - ../src/kindof/snapshots/taxonomy.kindof
    - raw/nltk_data/corpora/brown
    outs:
    - ../src/kindof/snapshots/brown.kindof:
        cache: false
        persist: true
    frozen: true
  counts:
    cmd: python build.py counts
    deps:
    - ../src/kindof/snapshots/taxonomy.kindof
    - raw/dictd
    - raw/nltk_data/corpora/framenet_v17/lu
    - raw/nltk_data/corpora/gutenberg
    - raw/nltk_data/corpora/inaugural
    - raw/nltk_data/corpora/masc_tagged
    - raw/nltk_data/corpora/movie_reviews
    - raw/nltk_data/corpora/state_union
    - raw/nltk_data/corpora/wordnet2021
    - raw/nltk_data/corpora/wordnet31
    outs:
    - ../src/kindof/snapshots/counts.kindof:
        cache: false
        persist: true
    frozen: true
  lm:
    cmd: python build.py lm
    deps:
    - ../src/kindof/snapshots/taxonomy.kindof
    outs:
    - lm.kindof:
        cache: false
        persist: true
    frozen: true
  superordinate:
    cmd: python build.py superordinate
    deps:
    - ../src/kindof/snapshots/brown.kindof
    - ../src/kindof/snapshots/counts.kindof
    - ../src/kindof/snapshots/taxonomy.kindof
    - lm.kindof
    - model_labelled.csv
    outs:
    - ../src/kindof/snapshots/superordinate.kindof:
        cache: false
        persist: true
    frozen: true
  basic:
    cmd: python build.py basic
    deps:
    - ../src/kindof/snapshots/superordinate.kindof
    - lm.kindof
    - model_labelled.csv
    outs:
    - ../src/kindof/snapshots/basic.kindof:
        cache: false
        persist: true
    frozen: true
  context:
    cmd: python build.py context
    deps:
    - ../src/kindof/snapshots/superordinate.kindof
    - lm.kindof
    - raw/nltk_data/corpora/semcor
    outs:
    - ../src/kindof/snapshots/context.kindof:
        cache: false
        persist: true
    frozen: true
