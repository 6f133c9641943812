"""Checks that the short cuts change no finding: python benchmarks/short_cut.py FOLDER..."""

import sys
from pathlib import Path

from leaklint.config.lookup import Config, Overrides
from leaklint.config.selection import Selection
from leaklint.engine.executor import RunOptions
from leaklint.engine.runner import run_paths

if __name__ == "__main__":
    paths, config = list(map(Path, sys.argv[1:])), Config(Overrides(Selection(("ALL",))))
    reports = [
        run_paths(paths, config, options=RunOptions(2, short_cut=on)) for on in (True, False)
    ]
    quick, full = (set(report.diagnostics) for report in reports)
    for way, differing in (("with", quick - full), ("without", full - quick)):
        for found in differing:
            span = found.span
            print(f"only {way}: {span.path}:{span.cell or ''}:{span.start.row} {found.code}")
    print(f"{len(quick ^ full)} of {len(full)} findings differ in {reports[0].file_count} files.")
    sys.exit(quick != full)
