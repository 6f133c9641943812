"""polars. The methods that it shares with pandas are in that table."""

from leaklint.domain.data import Shape
from leaklint.libraries.effects import (
    applying,
    categories,
    columns,
    expressions,
    files,
    joining,
    passing,
    reductions,
    rows,
    time,
)
from leaklint.libraries.effects.reductions import COUNT
from leaklint.libraries.stub import Stub, each

_SHORTHANDS = ("mean", "median", "std", "var", "min", "max", "sum", "quantile", "n_unique", "count")

STUB = Stub(
    ("polars",),
    functions={
        **each(
            """read_csv read_parquet read_ipc read_json read_ndjson read_excel read_database
            scan_csv scan_parquet scan_ipc scan_ndjson""",
            files.loads(Shape.FRAME),
        ),
        **each("DataFrame LazyFrame from_pandas from_numpy from_dict", columns.frame),
        "Series": columns.named_series,
        "concat": joining.concatenates,
        **each("col all", expressions.column()),
        **{name: expressions.column(name) for name in _SHORTHANDS},
        "len": expressions.column("len"),
        "exclude": expressions.all_but,
        "selectors.*": expressions.some_columns,
        "lit": passing.same,
        "when": passing.entrywise,
        "corr": reductions.associates,
        "Enum": categories.category_type,
    },
    methods={
        "select": expressions.selects,
        "with_columns": expressions.adds_columns,
        "expr.over": expressions.over_groups,
        "alias": columns.renames,
        **each("then otherwise when", passing.entrywise),
        **each("fill_null fill_nan forward_fill", time.fills),
        "backward_fill": time.fills_backward,
        **each("replace_strict", categories.replaces),
        "cast": categories.casts,
        "to_physical": categories.codes,
        "to_dummies": categories.dummies,
        "qcut": reductions.bins,
        "group_by": reductions.groups,
        "group_by_dynamic": time.resamples,
        "n_unique": COUNT,
        "len": reductions.group_sizes,
        "null_count": passing.scalar,
        "is_null": passing.is_missing,
        "is_not_null": passing.is_present,
        "is_in": passing.is_among,
        "is_between": passing.is_between,
        "not_": passing.negates,
        **each("log log1p log10 exp sqrt", passing.entrywise),
        **each("map_elements", applying.maps),
        **each(
            "rolling_mean rolling_sum rolling_std rolling_min rolling_max rolling_median ewm_mean",
            time.rolled,
        ),
        **each("cum_sum cum_max cum_min cum_count", time.accumulates),
        "join_asof": joining.merges,
        **each("vstack", joining.appends),
        "hstack": joining.puts_beside,
        "get_column": columns.gets,
        "drop_nulls": rows.drops_missing,
        "slice": rows.slices,
        "limit": rows.head,
        "gather": rows.takes,
        **each("lazy collect clone to_pandas rechunk with_row_index", passing.keeps),
        **each("write_csv write_parquet write_ipc sink_csv sink_parquet", files.saves(0, 1)),
    },
    attributes={"height": rows.length},
    aliases={"pl": "polars"},
)
