"""A run over a project: which files to trace and as what, who does the work, and one report.

    discovery -> plan -> executor (cache, workers, linter) -> saved data -> merge -> baseline

Only the workers import the parser and the analysis, so a run that finds all in the cache is quick.
"""
