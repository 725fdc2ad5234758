"""Runs the suites on Spark frames and keeps their results, free of cell values."""

import re
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any, get_args

import great_expectations as gx
import pandas as pd
from great_expectations.core import (
    ExpectationSuite,
    ExpectationSuiteValidationResult,
    ExpectationValidationResult,
)
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)
from pyspark.sql import DataFrame

from nirboard.quality.checks import Check
from nirboard.quality.engine import FrugalSource
from nirboard.quality.frames import reads_frame
from nirboard.quality.observations import (
    JudgedReads,
    ObservedValue,
    observe,
    records_lost,
    share_lost,
)
from nirboard.stats import Board
from nirboard.stats.findings import CheckName

# Counts, and no sample of the offending values, which the default format would store.
_COUNTS_ONLY = {"result_format": "BASIC", "partial_unexpected_count": 0}

_MISSING_COLUMN = re.compile(r'The column "\w+" in BatchData does not exist')
_SPARK_CONDITION = re.compile(r"\[([A-Z][A-Z_.]+)\]")


class Gate:
    """Validates one run's tables, and gathers the checks that decide whether it may publish."""

    def __init__(
        self, suites: Mapping[str, ExpectationSuite], parameters: Mapping[str, Any], run_id: str
    ) -> None:
        in_memory = DataContextConfig(
            store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
            progress_bars=ProgressBarsConfig(globally=False),
            analytics_enabled=False,
        )
        context = gx.get_context(project_config=in_memory, mode="ephemeral")
        self._source = context.add_datasource(datasource=FrugalSource(name="lake", persist=False))
        self._memory = context.data_sources.add_pandas("memory")
        self._suites = suites
        self._parameters = dict(parameters)
        self._run = gx.RunIdentifier(run_name=run_id)
        self.results: dict[str, ExpectationSuiteValidationResult] = {}
        self.checks: list[Check] = []

    @property
    def passed(self) -> bool:
        """Whether no check so far blocks the run."""
        return not any(check.blocks for check in self.checks)

    def validate(self, table: str, frame: DataFrame) -> None:
        """Runs the table's suite on a frame, and keeps the results."""
        self.checks += self._validate(self._source, self._suites[table], frame)

    def validate_reads(self, reads: JudgedReads) -> None:
        """Runs the reads suite on what each source lost, and words its results in records."""
        frame = reads_frame([census for _, census in reads])
        checks = self._validate(self._memory, self._suites["reads"], frame)
        for check, outcome in zip(checks, self.results["reads"].results, strict=True):
            self.checks.append(_in_records(check, outcome, reads))

    def validate_design(self, board: Board) -> None:
        """Runs the design suite on a board's diagnostics.

        It sees one row: the `verdict`, and each check as `passed`, `failed` or `not checked`.
        A check that could not be made is left out, unless it is critical: then it fails.
        """
        outcomes = {True: "passed", False: "failed", None: "not checked"}
        row: dict[str, str] = dict.fromkeys(get_args(CheckName), outcomes[None])
        row |= {check.name: outcomes[check.passed] for check in board.diagnostics}
        notes = {str(check.name): check.note for check in board.diagnostics}
        expectations = [
            copy(expectation)
            for expectation in self._suites["design"].expectations
            if row.get(getattr(expectation, "column", "")) != outcomes[None]
            or expectation.severity.value == "critical"
        ]
        if not expectations:
            return
        row["verdict"] = board.verdict
        suite = ExpectationSuite(name="design", expectations=expectations)
        checks = self._validate(self._memory, suite, pd.DataFrame([row]))
        for check, outcome in zip(checks, self.results["design"].results, strict=True):
            assert outcome.expectation_config is not None
            found = (row | notes).get(outcome.expectation_config.kwargs.get("column", ""))
            self.checks.append(replace(check, observed=(found or check.observed).rstrip(".")))

    def _validate(self, source: Any, suite: ExpectationSuite, frame: object) -> list[Check]:
        table = suite.name
        whole = source.add_dataframe_asset(table).add_batch_definition_whole_dataframe(table)
        result = whole.get_batch({"dataframe": frame}).validate(
            suite, expectation_parameters=self._parameters, result_format=_COUNTS_ONLY
        )
        result.meta["run_id"] = self._run
        for outcome in result.results:
            _scrub(outcome)
        self.results[table] = result
        return [_summarise(table, outcome) for outcome in result.results]


def _scrub(outcome: ExpectationValidationResult) -> None:
    """Replaces a crashed check's error, whose message may quote a cell, with its kind."""
    errors = outcome.exception_info or {}
    if "raised_exception" in errors and not errors["raised_exception"]:
        return
    causes = [errors] if "raised_exception" in errors else errors.values()  # one for each metric
    message = " ".join(str(cause["exception_message"]) for cause in causes)
    column, condition = _MISSING_COLUMN.search(message), _SPARK_CONDITION.search(message)
    cause = column[0] if column else condition[1] if condition else "it does not suit the column"
    outcome.exception_info = {
        "raised_exception": True,
        "exception_message": f"could not run: {cause}",
        "exception_traceback": "",
    }


def _summarise(table: str, outcome: ExpectationValidationResult) -> Check:
    config = outcome.expectation_config
    assert config is not None
    subject = f" ({config.kwargs['column']})" if "column" in config.kwargs else ""
    error = outcome.exception_info["exception_message"]
    found = ObservedValue(error) if error else observe(table, config.kwargs, outcome.result)
    return Check(
        table=table,
        description=config.description or config.type + subject,
        severity=str(config.severity.value),
        passed=bool(outcome.success),
        observed=found.words,
        figure=found.figure,
    )


def _in_records(check: Check, outcome: ExpectationValidationResult, reads: JudgedReads) -> Check:
    """Reword the two checks that ship. Any other that a team adds keeps its plain words."""
    config = outcome.expectation_config
    assert config is not None
    limit = config.kwargs.get("max_value")
    if check.figure is None or limit is None or not reads:
        return check
    match config.type, config.kwargs.get("column"):
        case "expect_column_max_to_be_between", "rejected_share":
            return replace(check, observed=share_lost(reads, limit))
        case "expect_column_sum_to_be_between", "rejected":
            return replace(check, observed=f"{records_lost(reads)}; the limit is {limit:,.0f}")
    return check
