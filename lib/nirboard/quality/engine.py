"""Great Expectations' Spark engine, made to validate a whole suite in one scan.

The expectations and their conditions are the library's own. Left alone, it counts a frame's rows,
scans it for its aggregates, and runs two or three more queries for each check of uniqueness or of
several columns. Whatever is not known here to be safe to combine still goes its way.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from great_expectations.datasource.fluent import SparkDatasource
from great_expectations.execution_engine import SparkDFExecutionEngine
from great_expectations.execution_engine.execution_engine import MetricComputationConfiguration
from great_expectations.util import convert_to_json_serializable
from great_expectations.validator.metric_configuration import MetricConfiguration
from pyspark.sql import Column
from pyspark.sql import functions as F

_Values = dict[Any, Any]
_Work = Sequence[MetricComputationConfiguration]

#: Metrics that read the schema or build an expression, and so start no job.
_FREE = ("table.columns", "table.column_types", ".condition", ".map", ".aggregate_fn")

#: Conditions whose verdict on a row stands whether or not rows with nulls are dropped first.
_COMBINABLE = ("column_values.unique.", "compound_columns.unique.", "column_pair_values.")


class FrugalEngine(SparkDFExecutionEngine):
    """Computes a suite's metrics in as few Spark queries as it safely can."""

    def resolve_metrics(
        self,
        metrics_to_resolve: Iterable[MetricConfiguration],
        metrics: _Values | None = None,
        runtime_configuration: _Values | None = None,
    ) -> _Values:
        """Resolves the metrics that need no scan first, so that the scans can go together.

        The validator asks again for whatever is left out.
        """
        ready = list(metrics_to_resolve)
        free = [metric for metric in ready if metric.metric_name.endswith(_FREE)]
        no_sample: _Values = {metric.id: [] for metric in ready if _is_empty_sample(metric)}
        now = free or [metric for metric in ready if metric.id not in no_sample]
        return no_sample | super().resolve_metrics(now, metrics, runtime_configuration)

    def _process_direct_and_bundled_metric_computation_configurations(
        self,
        metric_fn_direct_configurations: list[MetricComputationConfiguration],
        metric_fn_bundle_configurations: list[MetricComputationConfiguration],
    ) -> _Values:
        direct, bundled = metric_fn_direct_configurations, metric_fn_bundle_configurations
        counts = [work for work in direct if _is_combinable(work.metric_configuration)]
        totals = [work for work in bundled if _is_whole(work.compute_domain_kwargs or {})]
        found: _Values = {}
        if counts:
            with suppress(Exception):  # taken one by one, the check at fault gets the blame
                found = self._in_one_query(counts, totals)
        rest = (
            [w for w in ws if w.metric_configuration.id not in found] for ws in (direct, bundled)
        )
        return found | super()._process_direct_and_bundled_metric_computation_configurations(*rest)

    def _in_one_query(self, counts: _Work, totals: _Work) -> _Values:
        batch = counts[0].metric_configuration.metric_domain_kwargs.get("batch_id")
        flags = {f"__counted_{place}": _counted(work) for place, work in enumerate(counts)}
        frame = self.get_domain_records({"batch_id": batch}).withColumns(flags)
        [row] = frame.agg(*map(F.count_if, flags), *(work.metric_fn for work in totals)).collect()
        return {
            work.metric_configuration.id: convert_to_json_serializable(value)
            for work, value in zip([*counts, *totals], row, strict=True)
        }


class FrugalSource(SparkDatasource):
    """A Spark data source that validates with `FrugalEngine`."""

    type: Literal["nirboard_spark"] = "nirboard_spark"  # type: ignore[assignment]
    execution_engine_override = FrugalEngine


def _is_empty_sample(metric: MetricConfiguration) -> bool:
    """The library plans a query for the offending values even when it is asked for none."""
    if not metric.metric_name.endswith(".unexpected_values"):
        return False
    wanted = metric.metric_value_kwargs["result_format"]
    return bool(wanted["result_format"] == "BASIC" and wanted["partial_unexpected_count"] == 0)


def _is_whole(domain: Mapping[str, Any]) -> bool:
    return not any(
        domain.get(key) for key in ("row_condition", "filter_conditions", "ignore_row_if")
    )


def _is_combinable(metric: MetricConfiguration) -> bool:
    name = metric.metric_name
    is_count = name.endswith((".unexpected_count", ".filtered_row_count"))
    is_conditional = metric.metric_domain_kwargs.get("row_condition")
    return is_count and name.startswith(_COMBINABLE) and not is_conditional


def _counted(work: MetricComputationConfiguration) -> Column:
    """True for the rows that a metric counts."""
    unexpected, compute, accessor = work.metric_provider_kwargs["metrics"]["unexpected_condition"]
    judged = _judged(compute | accessor)
    is_size = work.metric_configuration.metric_name.endswith(".filtered_row_count")
    return judged if is_size else judged & unexpected


def _judged(domain: Mapping[str, Any]) -> Column:
    """False for the rows that an expectation passes over for their nulls."""
    if "column" in domain:
        return F.col(domain["column"]).isNotNull()
    names = domain.get("column_list") or (domain["column_A"], domain["column_B"])
    present = [F.col(name).isNotNull() for name in names]
    some, every = F.greatest(F.lit(False), *present), F.least(F.lit(True), *present)
    return {
        **dict.fromkeys(("both_values_are_missing", "all_values_are_missing"), some),
        **dict.fromkeys(("either_value_is_missing", "any_value_is_missing"), every),
        **dict.fromkeys(("neither", "never"), F.lit(True)),
    }[domain.get("ignore_row_if", "never")]
