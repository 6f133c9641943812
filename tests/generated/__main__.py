"""python -m tests.generated COUNT: try the programs of that many seeds."""

from collections import Counter
from random import Random

import click

from .agreement import compare
from .programs import write_program


@click.command()
@click.argument("count", type=click.IntRange(1))
@click.option("--start", default=0, help="The first seed.")
def main(count, start):
    """Run COUNT generated programs, and print those on which leaklint and the judge differ."""
    reactions, agreed = Counter(), 0
    for seed in range(start, start + count):
        program = write_program(Random(seed))
        try:
            reaction, fault = compare(program)
            reactions[reaction] += 1
        except Exception as error:
            fault = f"No verdict: {error!r}"
        if fault:
            print(f"# Seed {seed}. {fault}\n{program.script}", flush=True)
        agreed += not fault
    for reaction, times in reactions.most_common():
        print(f"{times:6} {reaction.value}")
    print(f"leaklint agrees on {agreed} of {count} programs.")
    raise SystemExit(agreed < count)


main()
