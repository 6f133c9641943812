"""LK702. The held-out texts are indexed by their runs of three words, and training streams past.

The training texts that share most runs with a held-out one are then compared word by word.
"""

from collections.abc import Iterator
from heapq import nlargest

from rapidfuzz import fuzz

from leaklint.data.finding import Finding
from leaklint.data.split import Split
from leaklint.data.table import Column

_LEAST_WORDS = 4  # Shorter texts are equal by chance,
_LEAST_TO_CONTAIN = 6  # and these are found in longer ones by chance,
_LEAST_TO_DIFFER = 8  # and in these, one word changes the meaning.
_SIMILARITY = 80  # percent of the words
_RUNS = 48  # of each held-out text, the rarest
_CANDIDATES = 4
_CONTROLS = 500  # training texts that are looked for too, to measure chance
_BATCH = 50_000

# These scripts have no spaces, so each character is a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_MACROS = rf"""
    CREATE OR REPLACE MACRO words(text) AS regexp_extract_all(
        replace(replace(lower(text), '''', ''), chr(8217), ''),
        '[{_UNSPACED}]|[^\pP\pZ\pS\pC{_UNSPACED}]+');
    CREATE OR REPLACE MACRO letters(words) AS hash(array_to_string(words, ''));
    CREATE OR REPLACE MACRO runs(source) AS TABLE
        SELECT n, hash(a, b, c) AS run FROM (
            SELECT n, unnest(words[:-3]) AS a, unnest(words[2:-2]) AS b, unnest(words[3:]) AS c
            FROM query_table(source))"""

_HELP = (
    "The model has read these texts, so they test its memory. Remove them from the training "
    "table, or keep each text and its variants on one side of the split."
)

_Phrases = set[tuple[str, ...]]


def check(split: Split) -> Iterator[Finding]:
    if not split.contract.text:
        for column in split.columns:
            if column.kind == "text" and split.sample.values[column.sql].is_prose:
                split.notify(f"To look for near duplicates in `{column.name}`, name it as --text.")
    for column in filter(None, map(split.column, split.contract.text)):
        if column.kind not in ("text", "nested values"):
            split.notify(
                f"`{column.name}` holds {column.kind} and no text, so LK702 leaves it out."
            )
            continue
        controls = _index(split, column)
        copied = _copies(split, column)
        if rows := sorted(row for row in copied if row > 0):
            first = f"row {rows[0]} is like training row {copied[rows[0]]}"
            yield split.finding(
                "LK702",
                f"have a `{column.name}` that is, or is in, nearly the same text in training",
                f"{_HELP} For one, {first}.",
                count=len(rows),
                rows=rows,
                chance=(len(copied) - len(rows)) / max(controls, 1),
                by_chance="the repeats within training",
                columns=[column],
            )


def _index(split: Split, column: Column) -> int:
    """Fill `sought`, `stock` and `picked`. Return the number of controls, whose `n` is negative.

    A run that many held-out texts have is stock, such as a prompt's template, and proves nothing.
    """
    database, size = split.database, split.held.size
    often = max(3, min(10, size // 4), size // 100)
    database.run(f"""
        {_MACROS};
        CREATE OR REPLACE TABLE sought AS
            SELECT n, words({column.sql}) AS words FROM held UNION ALL
            SELECT -n, words({column.sql}) FROM train
            WHERE hash(n) % {split.train.size} < {_CONTROLS};
        CREATE OR REPLACE TABLE own_runs AS SELECT DISTINCT * FROM runs('sought');
        CREATE OR REPLACE TABLE uses AS
            SELECT run, count(*) FILTER (n > 0) AS uses FROM own_runs GROUP BY run;
        CREATE OR REPLACE TABLE stock AS
            SELECT DISTINCT a, b, c FROM (
                SELECT unnest(words[:-3]) AS a, unnest(words[2:-2]) AS b, unnest(words[3:]) AS c
                FROM sought)
            WHERE hash(a, b, c) IN (SELECT run FROM uses WHERE uses > {often});
        CREATE OR REPLACE TABLE picked AS
            SELECT n AS sought, unnest(runs) AS run, len(runs) AS size FROM (
                SELECT n, min_by(run, (uses, run), {_RUNS}) AS runs
                FROM own_runs JOIN uses USING (run) WHERE uses <= {often} GROUP BY n);
        CREATE OR REPLACE TABLE wholes AS
            SELECT n AS sought, letters(words) AS whole FROM sought
            WHERE len(words) >= {_LEAST_WORDS} AND n IN (SELECT sought FROM picked)""")
    return int(database.value("SELECT count(*) FROM sought WHERE n < 0"))


def _copies(split: Split, column: Column) -> dict[int, int]:
    """For each text of `sought` that has one, the training row that is like it."""
    database, size = split.database, split.train.table.size
    copied, candidates = dict[int, int](), dict[int, list[tuple[int, int]]]()
    for start in range(0, size, _BATCH):
        split.progress(f"Comparing `{column.name}` with the training texts: {start / size:.0%}")
        database.run(f"""
            CREATE OR REPLACE TABLE batch AS SELECT n, words({column.sql}) AS words FROM train
            WHERE n > {start} AND n <= {start + _BATCH}""")
        equal = database.run("""
            SELECT sought, min(n) FROM batch JOIN wholes ON whole = letters(words)
            WHERE n != -sought GROUP BY sought""")
        copied = dict(equal) | copied
        for sought, best in database.run(f"""
            SELECT sought, max([hits, -n], {_CANDIDATES}) FROM (
                SELECT sought, n, count(DISTINCT run) AS hits
                FROM runs('batch') JOIN picked USING (run) WHERE n != -sought
                GROUP BY sought, n, size HAVING hits >= size / 5)
            GROUP BY sought"""):
            known = candidates.get(sought, [])
            candidates[sought] = nlargest(_CANDIDATES, [*known, *map(tuple, best)])
    pairs = [(n, -row) for n, best in candidates.items() if n not in copied for _, row in best]
    return dict(_confirmed(split, column, pairs)) | copied


def _confirmed(
    split: Split, column: Column, pairs: list[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    stock: _Phrases = set(split.database.run("FROM stock"))
    query = f"""
        SELECT sought.n, train.n, sought.words, words({column.sql})
        FROM (SELECT unnest($1::BIGINT[]) AS a, unnest($2::BIGINT[]) AS b)
        JOIN sought ON sought.n = a JOIN train ON train.n = b ORDER BY b DESC"""
    result = split.database.connection.execute(
        query, [[a for a, _ in pairs], [b for _, b in pairs]]
    )
    while rows := result.fetchmany(100):
        for sought, row, words, other in rows:
            if _is_in(_without(stock, words), _without(stock, other)):
                yield sought, row


def _without(stock: _Phrases, words: list[str]) -> list[str]:
    if not stock:
        return words
    starts = (i for i in range(len(words)) if tuple(words[i : i + 3]) in stock)
    covered = {start + offset for start in starts for offset in range(3)}
    return [word for i, word in enumerate(words) if i not in covered]


def _is_in(words: list[str], other: list[str]) -> bool:
    if len(words) < _LEAST_TO_CONTAIN:
        return len(words) >= _LEAST_WORDS and words == other
    least = _SIMILARITY - 0.01 if len(words) >= _LEAST_TO_DIFFER else 100
    if fuzz.ratio(words, other, score_cutoff=least):
        return True
    # The padding keeps a match at the very edge from counting as a whole one.
    padding = [""] * len(words)
    return bool(fuzz.partial_ratio(words, [*padding, *other, *padding], score_cutoff=least))
