"""Public benchmark logs, against counts that were made without this code."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from nirboard import estimate
from nirboard.local.inspection import inspect_files
from tests.command import nirboard

# Sessions and solved tasks of each model.
INTERCODE = {
    "gpt-4": (200, 97),
    "gpt-3.5": (147, 67),
    "text-davinci-003": (199, 77),
    "vicuna": (200, 49),
    "starchat": (198, 47),
    "text-bison-001": (200, 45),
    "chat-bison-001": (198, 38),
}
MINT = {
    "gpt-4-0613": (136, 77),
    "claude-2": (136, 64),
    "claude-instant-1": (136, 64),
    "lemur-70b-chat-v1": (136, 61),
    "gpt-3.5-turbo-0613": (136, 53),
    "Llama-2-70b-chat-hf": (136, 27),
    "Mistral-7B-Instruct-v0.1": (136, 27),
    "vicuna-13b-v1.5": (136, 2),
}


@pytest.mark.parametrize(
    ("corpus", "truth"), [("intercode", INTERCODE), ("mint", MINT)], ids=["intercode", "mint"]
)
@pytest.mark.thorough
def test_files_and_a_raw_table_give_the_published_rates(spark, shared, tmp_path, corpus, truth):
    source, table = shared / "logs" / corpus, tmp_path / "raw"
    lines = spark.read.text(str(source)).withColumnRenamed("value", "payload")
    lines.repartition(3).write.format("delta").save(str(table))

    from_files = nirboard("run", source, "--home", tmp_path / "files", "--json")
    from_table = nirboard("run", table, "--home", tmp_path / "table", "--json")

    board = from_files.board()
    assert board.keys() == truth.keys()
    for model, (sessions, solved) in truth.items():
        row = board[model]
        assert (row["sessions"], row["raw"]) == (sessions, pytest.approx(solved / sessions))
        assert row["nir_low"] < row["nir"] < row["nir_high"]
    assert from_files.json["counts"]["rejected"] == 0
    assert not from_files.board("praise_rate")
    assert from_table.json["rows"] == from_files.json["rows"]
    preview = nirboard("preview", source, "--report", tmp_path / "preview.html", "--json")
    assert preview.json["rows"] == from_files.json["rows"]


def test_a_paired_run_keeps_the_shared_tasks_and_narrows_the_intervals(shared):
    inspected = inspect_files(sorted((shared / "logs/intercode").iterdir()))
    names = ("model", "task_id", "success")
    table = pa.table({n: [getattr(s.counts, n) for s in inspected.sessions] for n in names})
    runs = Counter(table["task_id"].to_pylist())
    common = [task for task, models in runs.items() if models == len(INTERCODE)]

    paired = estimate(table, ["success"], task="task_id", design="paired")
    independent = estimate(table.filter(pc.field("task_id").isin(common)), ["success"])

    assert paired.verdict == "randomised"
    assert f"only the {len(common)} of 200 tasks" in paired.notes[0]
    assert [row.nir for row in paired.rows] == pytest.approx([row.nir for row in independent.rows])
    assert sum(row.nir_se for row in paired.rows) < 0.85 * sum(
        row.nir_se for row in independent.rows
    )
