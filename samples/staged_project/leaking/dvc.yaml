stages:
  collect:
    cmd: python collect.py genes.csv
    outs: [genes.csv]
  shortlist:
    cmd: python shortlist.py genes.csv shortlist.csv
    deps: [genes.csv]
    outs: [shortlist.csv]
  evaluate:
    cmd: python evaluate.py shortlist.csv
    deps: [shortlist.csv]
