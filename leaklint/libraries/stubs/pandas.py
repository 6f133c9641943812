"""pandas, and the libraries that copy its interface."""

from leaklint.domain.columns import Dtype
from leaklint.domain.data import Shape
from leaklint.libraries.disk import files, readers
from leaklint.libraries.series import pieces, time
from leaklint.libraries.stub import Effects, Stub, each
from leaklint.libraries.tables import (
    applying,
    categories,
    choosing,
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
    written,
)
from leaklint.libraries.tables.reductions import COUNT, STATISTIC, Reduces

_COMPARISONS = {
    "eq": "Equal",
    "ne": "NotEqual",
    "lt": "LessThan",
    "le": "LessThanEqual",
    "gt": "GreaterThan",
    "ge": "GreaterThanEqual",
}

_MISSING = {**each("isna isnull", passing.is_missing), **each("notna notnull", passing.is_present)}

FUNCTIONS: Effects = {
    **each(
        """read_csv read_table read_fwf read_json read_parquet read_feather read_orc read_iceberg
        read_sql_table read_stata read_sas read_spss read_xml read_pickle""",
        readers.frame,
    ),
    "read_excel": readers.page("sheet_name"),
    "read_hdf": readers.page("key"),
    "ExcelFile": readers.book("sheet_name"),
    "HDFStore": readers.book("key"),
    **each("read_sql read_sql_query read_gbq", readers.query),
    "col": expressions.column(),
    **each("DataFrame from_dict from_records json_normalize", columns.frame),
    "Series": columns.series,
    "concat": joining.concatenates,
    **each("merge merge_asof merge_ordered", joining.merges),
    "get_dummies": categories.dummies,
    "factorize": categories.factorizes,
    "Categorical": categories.categorical,
    "CategoricalDtype": categories.category_type,
    **each("cut qcut", reductions.bins),
    "crosstab": grouping.tabulates,
    "pivot_table": grouping.pivots,
    "unique": reductions.distinct,
    "value_counts": reductions.frequencies,
    **_MISSING,
    "to_numeric": passing.typed(Dtype.NUMBER),
    **each("to_datetime DatetimeIndex", dates.converts),
    "Timestamp": dates.instant,
    **each("to_timedelta Timedelta DateOffset offsets.*", dates.stretch),
    "FixedForwardWindowIndexer": lambda call: time.ForwardWindow(),
    "Index": passing.keeps,
    **each("melt pivot wide_to_long from_dummies", columns.reshapes),
    "date_range": passing.opaque,
    "Grouper": time.period,
}

METHODS: Effects = {
    # Statistics
    **each(
        """mean median mode std var sem min max sum prod product skew kurt kurtosis mad idxmax
        idxmin argmax argmin ohlc""",
        STATISTIC,
    ),
    **each("quantile describe", Reduces(axis=None)),
    **each("count nunique", COUNT),
    "size": grouping.group_sizes,
    "value_counts": reductions.frequencies,
    "unique": rows.unique,
    **each("corr corrwith cov autocorr", reductions.associates),
    **each("any all", reductions.holds_for_rows),
    **each("first last nth", grouping.picks_in_group),
    "rank": reductions.ranks,
    "groupby": grouping.groups,
    **each("agg aggregate", grouping.aggregates),
    "pivot_table": grouping.pivots,
    "factorize": categories.factorizes,
    "cat.codes": categories.own_codes,
    "str.len": rows.lengths,
    "ngroup": categories.numbers_groups,
    "str.get_dummies": categories.dummies,
    **each("cat.set_categories cat.reorder_categories", categories.categorical),
    # The user's functions
    "apply": applying.applies,
    **each("map applymap", applying.maps),
    "transform": applying.transforms,
    "pipe": applying.pipes,
    "assign": applying.assigns,
    # Within each row
    **each(
        """add sub mul multiply div divide truediv floordiv mod pow radd rsub rmul rdiv
        rtruediv rfloordiv rmod rpow round dot""",
        passing.entrywise,
    ),
    "abs": choosing.distance,
    **each("floor ceil", dates.rounds),
    **each("clip clip_lower clip_upper mask combine combine_first case_when", passing.edits),
    "subtract": joining.subtracts,
    "eval": written.evaluates,
    "fillna": time.fills,
    "replace": categories.replaces,
    "astype": categories.casts,
    "where": rows.where,
    **_MISSING,
    "isin": passing.is_among,
    "between": passing.is_between,
    **{name: passing.compares(operator) for name, operator in _COMPARISONS.items()},
    **each("duplicated str.contains str.match str.isdigit", passing.tests),
    # By the order of the rows
    "shift": time.shifts,
    **each("diff pct_change", time.differences),
    **each("rolling ewm", time.rolls),
    **each("cumsum cumprod cummax cummin cumcount expanding", time.accumulates),
    "resample": time.resamples,
    **each("bfill backfill interpolate nearest", time.fills_backward),
    **each("ffill pad", time.fills),
    # Rows
    "head": rows.head,
    "tail": rows.tail,
    "sample": rows.samples,
    "dropna": rows.drops_missing,
    "drop_duplicates": rows.drops_duplicates,
    "query": written.queries,
    "filter": rows.filters,
    "take": rows.takes,
    "repeat": rows.repeats,
    "explode": pieces.explodes,
    "argsort": rows.orders,
    "searchsorted": ordering.searches,
    "truncate": rows.truncates,
    **each("nlargest nsmallest", ordering.takes_extremes),
    "get_group": rows.takes_group,
    **each("between_time at_time xs", rows.some_rows),
    **each("sort_values sort_index sort", ordering.sorts),
    **each("iterrows itertuples items iteritems", rows.iterates),
    **each("tolist to_list", rows.lists),
    **each("append union", joining.appends),
    **each("merge join", joining.merges),
    # Columns
    "drop": columns.drops,
    "difference": columns.difference,
    "intersection": columns.intersection,
    "pop": columns.pops,
    "insert": columns.inserts,
    "update": columns.updates,
    "get": columns.gets,
    "keys": columns.keys,
    "rename": columns.renames,
    "columns=": columns.sets_names,
    **each("add_prefix add_suffix", columns.affixes),
    "to_frame": columns.to_frame,
    "get_level_values": columns.level,
    "reset_index": columns.resets_index,
    "set_index": columns.sets_index,
    **each("select_dtypes _get_numeric_data set_axis reindex_like", columns.some_columns),
    **each("reindex asfreq", time.conforms),
    "align": columns.aligns,
    **each("melt pivot stack unstack", columns.reshapes),
    "transpose": layouts.transposes,
    # Other forms of the same data
    **each(
        """copy squeeze to_records convert_dtypes infer_objects rename_axis droplevel
        swaplevel to_period to_timestamp tz_convert tz_localize compute
        to_series""",
        passing.keeps,
    ),
    "to_dict": rows.as_dict,
    **each("to_numpy as_matrix", passing.becomes(Shape.ARRAY)),
    **each(
        "to_csv to_parquet to_feather to_pickle to_excel to_json to_hdf to_orc to_stata to_sql",
        files.saves(what=0, where=1),
    ),
    **each("plot hist boxplot info to_string to_markdown to_html to_latex", passing.shows),
    "memory_usage": passing.scalar,
}

ATTRIBUTES: Effects = {
    **each("loc at ix", columns.indexer(positional=False)),
    **each("iloc iat", columns.indexer(positional=True)),
    "values": passing.becomes(Shape.ARRAY),
    "columns": columns.names,
    "index": columns.index,
    "dtypes": columns.types,
    "shape": rows.shape,
    "T": layouts.transposes,
    "codes": categories.codes,
    "dtype": categories.dtype_of,
    **each("ndim empty", passing.scalar),
    **each("str cat", columns.accessor()),
    "dt": dates.accessor,
    **each("plot style", passing.shows),
}

STUB = Stub(
    ("pandas", "modin", "cudf", "dask", "geopandas"),
    FUNCTIONS,
    METHODS,
    ATTRIBUTES,
    constants={"IndexSlice": columns.Levels()},
    aliases={"pd": "pandas"},
    well_known=True,
)
