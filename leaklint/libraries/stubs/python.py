"""Python's builtins and standard library, and IPython's."""

from leaklint.interp.library import Builtin
from leaklint.interp.values import Const
from leaklint.libraries.disk import by_hand, files, paths, storage
from leaklint.libraries.learning.splitting import seeds
from leaklint.libraries.python import containers, imports, introspection, reflection
from leaklint.libraries.series import shuffling
from leaklint.libraries.settings import documents, environment, ini, options, parsers, records
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import choosing, passing, reductions, rows, selectors
from leaklint.libraries.tables.reductions import Reduces

_PACKAGES = """argparse collections copy dataclasses functools itertools math optparse os pathlib
    pickle random statistics sys types configparser enum importlib inspect json operator pkgutil
    pydoc shutil site tomllib typing ast bz2 codecs csv glob gzip io lzma re"""
_OF_A_SEQUENCE = Reduces(axis=None)

BUILTINS = Stub(
    ("builtins",),
    functions={
        "len": rows.length,
        "range": rows.counts_up,
        "slice": rows.bounds,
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
        **each("any all", containers.holds_for),
        **each("round pow", passing.entrywise),
        "abs": choosing.distance,
        **each("int float str", containers.converts),
        **each("iter bool", passing.same),
        "next": containers.takes_next,
        **each("print display", passing.shows),
        "open": files.opens,
        "super": introspection.superclass,
        **each("vars locals globals", introspection.variables),
        "getattr": introspection.gets_attribute,
        **each("setattr object.__setattr__", introspection.sets_attribute),
        "hasattr": introspection.has_attribute,
        "isinstance": introspection.is_instance,
        "callable": introspection.is_callable,
        "type": introspection.type_of,
        "issubclass": introspection.asks,
        "eval": introspection.evaluates,
        "__import__": imports.imports,
        "get_ipython": lambda call: reflection.Shell(),
    },
    methods={
        **each("list.append list.add list.insert", containers.appends),
        **each("list.extend list.update", containers.extends),
        **each("list.remove list.discard", containers.removes),
        "remove": containers.removes_row,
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
            str.rsplit str.partition str.rpartition str.title
            str.splitlines str.capitalize str.removeprefix str.removesuffix""",
            containers.on_text,
        ),
        **each("str.startswith str.endswith", containers.tests_text),
        "str.format": containers.formats,
        "choices": rows.of_generator(rows.chooses),
        "format": containers.fills_template,
        # A path is kept as its text.
        **each("str.resolve str.absolute str.expanduser str.as_posix str..value", paths.same),
        **each("str.read_text str.read_bytes", files.reads_text),
        **each("str.iterdir str.glob str.rglob", by_hand.lists_folder),
        "str.with_name": paths.with_name,
        "str.with_suffix": paths.with_suffix,
        "str..name": paths.name,
        "str..stem": paths.stem,
        "str..suffix": paths.suffix,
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
        "collections.deque": rows.queues,
        "collections.Counter": reductions.frequencies,
        **each("copy.copy copy.deepcopy", containers.copies),
        "functools.partial": reflection.binds_arguments,
        "functools.update_wrapper": passing.same,
        "functools.wraps": lambda call: Builtin(passing.same),
        "functools.singledispatch": reflection.Overloads,
        **each("io.StringIO io.BytesIO", passing.same),
        "functools.reduce": containers.folds,
        "dataclasses.field": reflection.field,
        "collections.namedtuple": reflection.record_type,
        **each("types.SimpleNamespace argparse.Namespace", reflection.namespace),
        **each("argparse.ArgumentParser optparse.OptionParser", parsers.Parser),
        "itertools.product": containers.products,
        "itertools.chain": containers.chains,
        **each("math.isnan math.isinf", passing.is_missing),
        "math.isfinite": passing.is_present,
        **each("re.match re.search re.fullmatch", selectors.searches),
        "math.*": passing.entrywise,
        **each("os.path.join pathlib.Path", paths.joins),
        "os.path.dirname": paths.parent,
        **each("os.path.abspath os.path.realpath os.getcwd pathlib.Path.cwd", paths.same),
        **each("os.path.normpath os.path.expanduser os.fspath", paths.same),
        "pathlib.Path.home": lambda call: Const("~"),
        "os.path.basename": paths.name,
        "os.path.split": paths.splits_name,
        "os.path.splitext": paths.splits_suffix,
        "os.path.expandvars": environment.expands,
        "os.getenv": environment.reads,
        **each("os.listdir os.scandir os.walk glob.glob glob.iglob", by_hand.lists_folder),
        **each("csv.reader csv.DictReader", by_hand.reads_lines),
        **each("gzip.open gzip.GzipFile bz2.open lzma.open codecs.open io.open", files.opens),
        "json.dump": by_hand.dumps,
        **each("shutil.copy shutil.copy2 shutil.copyfile shutil.move", storage.copies),
        **each("os.rename os.replace", storage.copies),
        "site.addsitedir": paths.extends_import_path,
        **each("json.load json.loads", documents.loads("JSON")),
        "json.dumps": containers.serializes,
        **each("tomllib.load tomllib.loads", documents.loads("TOML")),
        **each("ConfigParser RawConfigParser SafeConfigParser", lambda call: ini.Ini()),
        "enum.auto": records.next_member,
        "dataclasses.asdict": records.as_dict,
        "dataclasses.replace": records.changed,
        "importlib.import_module": imports.imports,
        "spec_from_file_location": imports.specifies,
        "module_from_spec": imports.from_specification,
        **each("pkgutil.iter_modules pkgutil.walk_packages", imports.lists_modules),
        **each("pkgutil.resolve_name pydoc.locate", imports.locates),
        "inspect.getmembers": introspection.members,
        "ast.literal_eval": introspection.evaluates,
        "operator.methodcaller": introspection.method_caller,
        "operator.attrgetter": introspection.attribute_getter,
        "typing.cast": lambda call: call.get(1) or call.passed_through(),
        "os.chdir": paths.moves,
        "pickle.dump": files.saves(what=0, where=1),
        **each("pickle.load pickle.loads", files.restores),
        "random.seed": seeds,
        "random.shuffle": shuffling.in_place,
        **each("random.sample random.choices random.choice", rows.chooses),
        "statistics.*": _OF_A_SEQUENCE,
    },
    inherited=each("Enum.__new__ IntEnum.__new__ StrEnum.__new__", records.member),
    constants={
        **each("pardir path.pardir", Const("..")),
        **each("sep path.sep", Const("/")),
        "environ": environment.Environment(),
        "sys.path": imports.ImportPath(),
        "argv": options.Argv(),
        "modules": imports.LoadedModules(),
    },
    shadowed=True,
)

SIX = Stub(
    ("six",),
    {
        **each("iteritems iterkeys itervalues", containers.iterates_dict),
        **each("moves.range moves.xrange", rows.counts_up),
        "moves.zip": containers.zips,
    },
)

STUBS = (BUILTINS, STANDARD_LIBRARY, SIX)
