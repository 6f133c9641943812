"""Hugging Face's libraries, and those that are built on them."""

from dataclasses import replace

from leaklint.domain.data import Shape
from leaklint.interp.library import Call
from leaklint.interp.values import Const
from leaklint.libraries.disk import files
from leaklint.libraries.language import hub, pretrained, prompts, tokenizers, trainers
from leaklint.libraries.learning import scoring, splitting, stopping
from leaklint.libraries.python import containers
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import categories, columns, expressions, joining, passing

_BUILT = r"(?:\.from_\w+)?"  # a class, or one of its class methods
_TRAINERS = """Trainer Seq2SeqTrainer SFTTrainer DPOTrainer GRPOTrainer KTOTrainer ORPOTrainer
    RewardTrainer SentenceTransformerTrainer CrossEncoderTrainer"""
_EXTENDED = {f"{name}.__init__": trainers.configures for name in _TRAINERS.split()}
_TRAINER = trainers.trainer("model args data_collator train_dataset eval_dataset processing_class")
_DATA_FIRST = trainers.trainer("model args train_dataset eval_dataset")

DATASETS = Stub(
    ("datasets",),
    functions={
        **each("from_csv from_json from_parquet from_text", files.loads(Shape.ARRAY)),
        "load_dataset": hub.loads,
        "load_from_disk": files.loads(Shape.UNKNOWN),
        **each("from_pandas from_dict from_list", passing.becomes(Shape.ARRAY)),
        "from_generator": hub.generated,
        **each("DatasetDict IterableDatasetDict", containers.dictionary),
        **each("concatenate_datasets interleave_datasets", joining.stacks),
        "load_metric": scoring.Criterion,
    },
    methods={
        "train_test_split": splitting.splits_into_dict,
        "select": hub.selects,
        "add_column": expressions.adds_column,
        "remove_columns": columns.drops,
        "select_columns": expressions.selects,
        **each("rename_column rename_columns", columns.renames),
        "class_encode_column": categories.encodes_column,
        **each("with_format cast_column flatten_indices to_iterable_dataset", passing.keeps),
        "save_to_disk": files.saves(what=0, where=1),
    },
    constants={f"Split.{n.upper()}": Const(n) for n in ("train", "validation", "test", "all")},
    shadowed=True,
)

TRANSFORMERS = Stub(
    ("transformers", "tokenizers"),
    functions={
        "pipeline": pretrained.pipeline,
        "KeyDataset": expressions.selects,
        "EarlyStoppingCallback": lambda call: stopping.Callback(),
        "set_seed": splitting.seeds,
        "RewardTrainer": _TRAINER,
        **each("DPOTrainer KTOTrainer", trainers.trainer("model ref_model args")),
        **each("GRPOTrainer RLOOTrainer", trainers.trainer("model reward_funcs args")),
    },
    patterns={
        r"tokenizers\.trainers\.\w+|.*Output\w*": Call.passed_through,
        r".*Trainer": _TRAINER,
        r".*TrainingArguments|trl\..*[A-Z]Config|trl\..*RewardConfig": trainers.arguments,
        rf".*(?:Tokenizer(?:Fast)?|AutoProcessor){_BUILT}": tokenizers.Tokenizer,
        r".*\.DataCollator\w+": tokenizers.collator,
        rf".*\.\w+(?:Model|For[A-Z]\w+){_BUILT}": pretrained.Pretrained,
    },
    inherited=_EXTENDED | {"*.from_pretrained": pretrained.extended},
    shadowed=True,
)

STUBS = (
    DATASETS,
    TRANSFORMERS,
    replace(TRANSFORMERS, packages=("trl",), shadowed=False),
    Stub(
        ("sentence_transformers",),
        functions={
            **each("SentenceTransformer CrossEncoder SparseEncoder", pretrained.encoder),
            **each("cos_sim pytorch_cos_sim dot_score semantic_search", pretrained.similarity),
            "InputExample": containers.dictionary,
            **each("NoDuplicatesDataLoader SentencesDataset", passing.same),
        },
        patterns={
            r".*Trainer": _DATA_FIRST,
            r".*TrainingArguments": trainers.arguments,
            rf".*Evaluator{_BUILT}": pretrained.evaluator,
        },
        inherited=_EXTENDED,
    ),
    Stub(
        ("setfit",),
        {
            "SetFitModel.from_pretrained": pretrained.Pretrained,
            "Trainer": _DATA_FIRST,
            "SetFitTrainer": trainers.trainer("model train_dataset eval_dataset"),
            "TrainingArguments": trainers.arguments,
            "sample_dataset": hub.samples,
            "get_templated_dataset": hub.with_templates,
        },
    ),
    Stub(
        ("peft", "unsloth"),
        {
            **each("get_peft_model prepare_model_for_kbit_training for_inference", passing.same),
            "PeftModel.from_pretrained": passing.same,
            "AutoPeftModelForCausalLM.from_pretrained": pretrained.Pretrained,
            **each(
                "FastLanguageModel.from_pretrained FastModel.from_pretrained",
                pretrained.with_tokenizer,
            ),
        },
    ),
    Stub(
        ("accelerate",),
        {"Accelerator": lambda call: trainers.Accelerator(), "set_seed": splitting.seeds},
    ),
    Stub(("evaluate",), each("evaluate.load evaluate.combine", scoring.Criterion), shadowed=True),
    Stub(("huggingface_hub",), each("InferenceClient AsyncInferenceClient", prompts.client)),
)
