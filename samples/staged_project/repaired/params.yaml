target: relapse
selector:
  name: SelectKBest
  options:
    k: 20
