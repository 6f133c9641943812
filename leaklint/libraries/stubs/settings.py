"""Libraries for command lines, settings and storage. A project's own modules go first."""

from typing import Any

from leaklint.interp.values import Const, External
from leaklint.libraries.disk import by_hand, files, paths, storage
from leaklint.libraries.python import containers, imports, reflection
from leaklint.libraries.settings import commands, documents, hydra, omegaconf, parsers, records
from leaklint.libraries.stub import Effects, Stub, each
from leaklint.libraries.tables import passing


def _stub(packages: str, functions: Effects, **others: Any) -> Stub:
    return Stub(tuple(packages.split()), functions, shadowed=True, **others)


_MODELS = {
    **each("model_validate parse_obj model_validate_json", records.from_dict),
    **each("model_dump dict", records.as_dict),
    **each("model_copy copy", records.changed),
    "__init__": records.initializes,
}

STUBS = (
    _stub(
        "click rich_click",
        {
            **each("command group", commands.command),
            **each("option argument", commands.declares),
            **each("pass_context pass_obj", commands.passes_context),
            "Group": lambda call: commands.Command(),
        },
    ),
    _stub(
        "typer",
        {
            "Typer": lambda call: commands.Application(),
            **each("Option Argument", commands.Parameter),
            "run": commands.runs,
        },
    ),
    _stub("fire tyro", each("Fire cli", commands.runs)),
    _stub("configargparse jsonargparse", each("ArgumentParser ArgParser", parsers.Parser)),
    _stub(
        "absl",
        {"flags.*": parsers.defines_flag, "app.run": parsers.runs_main},
        constants={"flags.FLAGS": parsers.Flags()},
    ),
    _stub(
        "yaml ruamel oyaml",
        {
            **each("load safe_load full_load unsafe_load", documents.loads("YAML")),
            "YAML": lambda call: External("yaml"),
        },
    ),
    _stub("toml tomli tomlkit", each("load loads parse", documents.loads("TOML"))),
    _stub("ujson orjson simplejson", each("load loads", documents.loads("JSON"))),
    _stub(
        "easydict box munch addict attrdict dotmap ml_collections yacs",
        {
            **each(
                "EasyDict Box ConfigBox Munch munchify Dict AttrDict DotMap ConfigDict CfgNode",
                containers.dictionary,
            ),
            "from_yaml": documents.loads("YAML"),
        },
    ),
    _stub(
        "pydantic pydantic_settings",
        {"Field": reflection.field},
        inherited={
            f"{base}.{n}": e for base in ("BaseModel", "BaseSettings") for n, e in _MODELS.items()
        },
    ),
    _stub("attr attrs", {**each("ib field", reflection.field), "asdict": records.as_dict}),
    _stub("dacite", {"from_dict": records.from_dict}),
    _stub(
        "omegaconf",
        {
            "load": omegaconf.loads,
            **each("create structured DictConfig", omegaconf.creates),
            **each("merge unsafe_merge", omegaconf.merges),
            **each("from_cli from_dotlist", omegaconf.from_command_line),
            **each("to_container to_object", passing.same),
            "select": omegaconf.selects,
        },
        constants={"MISSING": Const("???")},
    ),
    _stub(
        "hydra",
        {
            "main": hydra.main,
            **each("initialize initialize_config_dir", hydra.initializes),
            "compose": hydra.composes,
            **each("instantiate call", hydra.instantiates),
            **each("get_class get_method get_object", imports.locates),
            **each("to_absolute_path get_original_cwd", paths.same),
            "ConfigStore.instance": lambda call: call.flow.process.kept(hydra.Store),
        },
    ),
    _stub("pyprojroot rootutils pyrootutils", each("here find_root setup_root", paths.from_root)),
    _stub("h5py", {"File": by_hand.opens_hdf5}),
    _stub("jsonlines fsspec smart_open", {"open": files.opens}),
    _stub("boto3", {"client": storage.client}),
)
