stages:
  collect:
    cmd: python collect.py genes.csv
    outs: [genes.csv]
  evaluate:
    cmd: python evaluate.py genes.csv
    deps: [genes.csv]
