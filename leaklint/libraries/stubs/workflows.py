"""Frameworks for pipelines. A project's own module of such a name goes first."""

from leaklint.libraries.learning import tuning
from leaklint.libraries.python import containers, reflection
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import passing
from leaklint.libraries.workflows import airflow, dagster, dvc, futures, kedro, metaflow

_OPERATORS = """PythonOperator BranchPythonOperator PythonVirtualenvOperator ExternalPythonOperator
    ShortCircuitOperator EmptyOperator DummyOperator BashOperator"""

STUBS = (
    Stub(
        ("kedro",),
        {
            **each("node Node", kedro.node),
            **each("pipeline Pipeline", kedro.Pipeline),
            **each("DataCatalog from_config KedroSession.create", lambda call: kedro.Catalog()),
        },
        finish=kedro.finish,
        shadowed=True,
    ),
    Stub(("dvc",), {"params_show": dvc.parameters}, launches=dvc.launches, shadowed=True),
    Stub(
        ("dagster",),
        {
            **each("asset multi_asset graph_asset graph_multi_asset op graph job", dagster.op),
            **each("Output MaterializeResult", dagster.output),
            **each("AssetIn AssetKey AssetDep AssetSpec", dagster.refers),
        },
        shadowed=True,
    ),
    Stub(
        ("airflow",),
        {
            **each(_OPERATORS, airflow.operator),
            **each("task task.*", airflow.task),
            "get_current_context": lambda call: call.flow.process.kept(airflow.Context),
            "chain": airflow.chains,
            "Variable.get": airflow.variable,
        },
        shadowed=True,
    ),
    Stub(
        ("prefect",),
        {**each("task flow", futures.task), "unmapped": futures.unmapped},
        methods={"list.result": passing.same},  # Early Prefect 2 gave a future from each call.
        shadowed=True,
    ),
    Stub(
        ("ray",),
        {
            "ray.remote": futures.task,
            "ray.get": futures.fetches,
            **each("ray.put with_resources", passing.same),
            "with_parameters": reflection.binds_arguments,
            "Tuner": tuning.Tuner,
            "TuneConfig": containers.dictionary,
            "tune.run": tuning.runs_trials,
            **each("tune.report train.report session.report", tuning.reports),
        },
        shadowed=True,
    ),
    Stub(
        ("concurrent", "multiprocessing"),
        {
            **each("ThreadPoolExecutor ProcessPoolExecutor Pool", lambda call: futures.Pool()),
            "as_completed": passing.same,
        },
    ),
    Stub(
        ("metaflow",),
        {"Parameter": metaflow.parameter},
        inherited={
            "FlowSpec.__new__": metaflow.runs,
            "FlowSpec.next": metaflow.goes_on,
            "FlowSpec.merge_artifacts": metaflow.merges,
        },
        shadowed=True,
    ),
)
