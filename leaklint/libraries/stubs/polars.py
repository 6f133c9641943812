"""polars. The methods that it shares with pandas are in that table."""

from leaklint.libraries.disk import files, readers
from leaklint.libraries.learning import splitting
from leaklint.libraries.series import time
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import (
    applying,
    categories,
    columns,
    dates,
    expressions,
    grouping,
    joining,
    layouts,
    ordering,
    passing,
    reductions,
    rows,
    selectors,
    windows,
)
from leaklint.libraries.tables.reductions import COUNT, STATISTIC

_SHORTHANDS = (
    "mean",
    "median",
    "std",
    "var",
    "min",
    "max",
    "sum",
    "quantile",
    "n_unique",
    "count",
    "first",
    "last",
    "cum_sum",
)

STUB = Stub(
    ("polars",),
    functions={
        **each(
            """read_csv read_parquet read_ipc read_ipc_stream read_json read_ndjson read_avro
            read_delta scan_csv scan_parquet scan_ipc scan_ndjson scan_delta scan_iceberg""",
            readers.frame,
        ),
        **each("read_excel read_ods", readers.page("sheet_name")),
        **each("read_database read_database_uri", readers.query),
        **each(
            """DataFrame LazyFrame from_pandas from_numpy from_arrow from_dict from_dicts
            from_records""",
            columns.frame,
        ),
        "Series": columns.named_series,
        "concat": joining.concatenates,
        **each("col all", expressions.column()),
        **{name: expressions.column(name) for name in _SHORTHANDS},
        "len": expressions.column("len"),
        **each(
            """sum_horizontal mean_horizontal min_horizontal max_horizontal all_horizontal
            any_horizontal coalesce concat_str concat_list struct""",
            expressions.of_columns(None),
        ),
        **each("date datetime", dates.instant),
        "duration": dates.stretch,
        "set_random_seed": splitting.seeds,
        **each("int_range arange row_index", windows.numbers_rows),
        "exclude": expressions.all_but,
        **each("selectors.* selectors.all", selectors.selects),
        "lit": passing.same,
        "when": passing.entrywise,
        "corr": reductions.associates,
        "Enum": categories.category_type,
    },
    methods={
        "select": expressions.selects,
        **each("name.prefix name.suffix", columns.affixes),
        "name.keep": passing.keeps,
        "name.map": columns.affixes,
        "exclude": columns.drops,
        "with_columns": expressions.adds_columns,
        **each("expr.then expr.otherwise", expressions.branch),
        "expr.rolling": expressions.in_windows,
        "expr.over": expressions.over_groups,
        "alias": columns.renames,
        **each("then otherwise when", passing.entrywise),
        **each("fill_null fill_nan forward_fill", time.fills),
        **each("backward_fill interpolate_by", time.fills_backward),
        **each("replace_strict", categories.replaces),
        "cast": categories.casts,
        "to_physical": categories.codes,
        "to_dummies": categories.dummies,
        **each("cut qcut", reductions.bins),
        **each("nan_max nan_min kurtosis entropy arg_max arg_min", STATISTIC),
        "partition_by": layouts.partitions,
        "group_by": grouping.groups,
        "group_by_dynamic": time.resamples,
        "n_unique": COUNT,
        "len": grouping.group_sizes,
        "null_count": passing.scalar,
        **each("is_null is_nan", passing.is_missing),
        **each("is_not_null is_not_nan", passing.is_present),
        "is_in": passing.is_among,
        "is_between": passing.is_between,
        "not_": passing.negates,
        **each("log log1p log10 exp sqrt cbrt sin cos tanh sign neg", passing.entrywise),
        "hash": passing.entrywise,
        "map_elements": applying.maps,
        "map_batches": applying.pipes,
        **{
            f"rolling_{statistic}{by}": time.rolled
            for statistic in (
                "mean",
                "sum",
                "std",
                "var",
                "min",
                "max",
                "median",
                "quantile",
                "rank",
            )
            for by in ("", "_by")
        },
        **each(
            """rolling_skew rolling_kurtosis rolling_map ewm_mean ewm_mean_by ewm_sum ewm_sum_by
            ewm_std ewm_var""",
            time.rolled,
        ),
        **each("cum_sum cum_prod cum_max cum_min cum_count", time.accumulates),
        "reverse": ordering.reverses,
        **each("top_k bottom_k gather_every", rows.some_rows),
        "drop_in_place": columns.pops,
        "unpivot": columns.reshapes,
        "join_asof": joining.merges,
        "vstack": joining.appends,
        "extend": joining.extends,
        "hstack": joining.puts_beside,
        "get_column": columns.gets,
        **each("drop_nulls drop_nans", rows.drops_missing),
        "slice": rows.slices,
        "limit": rows.head,
        "gather": rows.takes,
        **each(
            "lazy collect clone to_pandas rechunk with_row_index set_sorted upsample", passing.keeps
        ),
        **each("write_csv write_parquet write_ipc sink_csv sink_parquet", files.saves(0, 1)),
    },
    attributes={"height": rows.length, "name": columns.naming},
    aliases={"pl": "polars"},
)
