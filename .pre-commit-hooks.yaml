- id: leaklint
  name: leaklint
  description: Find data leakage in Python scripts and Jupyter notebooks.
  # pre-commit names each file, and a named file is otherwise linted even when it is excluded.
  entry: leaklint --hook --force-exclude
  language: python
  # A file with no suffix counts by its shebang and Markdown by its header: leaklint reads both.
  files: (?i)(\.py|\.ipynb|\.q?md|(^|/)[^./]+)$
  # One run over all files, so that a leak in a shared module is reported once.
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
