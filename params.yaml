# builtin (WordNet 3.0), a lexicon installed for wn such as oewn:2024, a WN-LMF file, or a Princeton folder.
wordnet: builtin
# builtin, a file from `kindof count`, or infini-gram. Keep files in data/inputs.
counts: builtin

sample:
  seed: 1
  common: 250
  proper: 51
  development: 213
  min_frequency: 3 # in the built-in counts; rarer nouns are taken as obscure
  require_genus: true # only nouns whose gloss names an ancestor

gold:
  sets: [cao, mcrae, wcl] # scored if they have been fetched; also imagenet, jdm, semeval-1a-test and its like
  columns: {} # for a file in eval/gold with other names: {survey: {word: noun, answer: category}}
  layout: {} # for one of another shape: {survey: {shape: word-columns, ignore: [age]}}

features:
  disable: [] # such as [CU, depth]
  replace: {} # such as {PMI: my_pmi}
  params: {} # of the extractors and rankers in features/, such as {early: {scale: 2}}

rank:
  rankers: [combined, boosted, default] # besides each extractor alone; add a model as data/inputs/ours.kindof
  steps: 20 # of the line search
  rounds: 100 # of boosting
  ablate: true # fit each learner again without each extractor

evaluate:
  show: auto # the gold in `dvc metrics show`; auto takes your own, else cao, else definitions
  resamples: 1000
  seed: 0

agreement:
  trials: 10000
  seed: 0
