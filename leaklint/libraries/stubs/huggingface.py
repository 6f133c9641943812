"""Hugging Face datasets."""

from leaklint.domain.data import Shape
from leaklint.libraries.effects import (
    categories,
    columns,
    containers,
    expressions,
    files,
    joining,
    passing,
    splitting,
)
from leaklint.libraries.stub import Stub, each

STUB = Stub(
    ("datasets",),
    functions={
        **each("from_csv from_json from_parquet from_text", files.loads(Shape.ARRAY)),
        **each("load_dataset load_from_disk", files.loads(Shape.UNKNOWN)),
        **each("from_pandas from_dict from_list", passing.becomes(Shape.ARRAY)),
        "DatasetDict": containers.dictionary,
        "concatenate_datasets": joining.stacks,
    },
    methods={
        "train_test_split": splitting.splits_into_dict,
        "add_column": expressions.adds_column,
        "remove_columns": columns.drops,
        "select_columns": expressions.selects,
        **each("rename_column rename_columns", columns.renames),
        "class_encode_column": categories.encodes_column,
        **each("with_format cast_column flatten_indices", passing.keeps),
        "save_to_disk": files.saves(what=0, where=1),
    },
    shadowed=True,
)
