"""A run over many files: which to lint, which need no work, who does the rest, and one report.

discovery -> relevance -> cache -> workers (linter.lint) -> merge -> baseline

Only the workers import the parser and the analysis, so a run that finds all in the cache is quick.
"""
