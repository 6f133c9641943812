"""Python's builtins and standard library, and IPython's."""

from leaklint.interp.values import Const
from leaklint.libraries.effects import (
    containers,
    files,
    options,
    passing,
    paths,
    reductions,
    reflection,
    rows,
)
from leaklint.libraries.effects.reductions import Reduces
from leaklint.libraries.effects.splitting import seeds
from leaklint.libraries.stub import Stub, each

_PACKAGES = """argparse collections copy dataclasses functools itertools math optparse os pathlib
    pickle random statistics sys types"""
_OF_A_SEQUENCE = Reduces(axis=None)

BUILTINS = Stub(
    ("builtins",),
    functions={
        "len": rows.length,
        "range": rows.counts_up,
        **each("list tuple reversed", rows.lists),
        **each("set frozenset", containers.sets),
        "dict": containers.dictionary,
        "zip": containers.zips,
        "enumerate": containers.enumerates,
        "map": containers.maps,
        "filter": containers.filters,
        "sorted": containers.sorts,
        **each("min max", containers.extreme),
        "sum": _OF_A_SEQUENCE,
        **each("any all", reductions.holds_for_rows),
        **each("abs round pow", passing.entrywise),
        **each("int float str", containers.converts),
        **each("iter bool", passing.same),
        "next": containers.takes_next,
        **each("print display", passing.shows),
        "open": files.opens,
        "super": reflection.superclass,
        "vars": reflection.attributes,
        "getattr": reflection.gets_attribute,
        "setattr": reflection.sets_attribute,
        **each("isinstance issubclass hasattr callable type", reflection.asks),
        "get_ipython": lambda call: reflection.Shell(),
    },
    methods={
        **each("list.append list.add list.insert", containers.appends),
        **each("list.extend list.update", containers.extends),
        **each("list.remove list.discard", containers.removes),
        **each("list.pop dict.pop", containers.pops),
        **each("list.copy dict.copy", containers.copies),
        "list.sort": containers.sorts,
        "list.index": containers.finds,
        "list.difference": containers.differs,
        "list.union": containers.chains,
        **each("list.reverse list.clear dict.clear", passing.nothing),
        "dict.get": containers.gets,
        "dict.setdefault": containers.sets_default,
        "dict.keys": containers.keys,
        "dict.values": containers.values,
        "dict.items": containers.pairs,
        "dict.update": containers.updates,
        "dict.save_to_disk": files.saves(what=0, where=1),
        **each(
            """str.lower str.upper str.strip str.lstrip str.rstrip str.split str.replace str.join
            str.startswith str.endswith""",
            containers.on_text,
        ),
        "str.format": containers.formats,
        # A path is kept as its text.
        **each("str.resolve str.absolute", paths.absolute),
        **each("str.expanduser str.as_posix", passing.same),
        "str.joinpath": paths.joins,
        "str.open": files.opens,
        "str..parent": paths.parent,
        "str..parents": paths.parents,
    },
    aliases={"display": "builtins.display", "get_ipython": "builtins.get_ipython"},
)

STANDARD_LIBRARY = Stub(
    tuple(_PACKAGES.split()),
    functions={
        **each("collections.OrderedDict collections.defaultdict", containers.dictionary),
        "collections.Counter": reductions.frequencies,
        **each("copy.copy copy.deepcopy", containers.copies),
        "functools.partial": reflection.binds_arguments,
        "functools.reduce": containers.folds,
        "dataclasses.field": reflection.field,
        "collections.namedtuple": reflection.record_type,
        **each("types.SimpleNamespace argparse.Namespace", reflection.namespace),
        **each("argparse.ArgumentParser optparse.OptionParser", options.Parser),
        "itertools.product": containers.products,
        "itertools.chain": containers.chains,
        "math.isnan": passing.is_missing,
        "math.*": passing.entrywise,
        **each("os.path.join pathlib.Path", paths.joins),
        "os.path.dirname": paths.parent,
        **each("os.path.abspath os.path.realpath os.getcwd pathlib.Path.cwd", paths.absolute),
        **each("sys.path.append sys.path.insert", paths.extends_import_path),
        "os.chdir": paths.moves,
        "pickle.dump": files.saves(what=0, where=1),
        **each("pickle.load pickle.loads", files.restores),
        "random.seed": seeds,
        "random.shuffle": rows.by_chance,
        **each("random.sample random.choices random.choice", rows.chooses),
        "statistics.*": _OF_A_SEQUENCE,
    },
    constants={"pardir": Const(".."), "path.pardir": Const("..")},
    shadowed=True,
)

STUBS = (BUILTINS, STANDARD_LIBRARY)
