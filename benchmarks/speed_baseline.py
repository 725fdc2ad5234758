"""Spark alone, as it ships: it parses every field of a raw table's JSON and writes it to Delta.

    python -m benchmarks.speed_baseline RAW_TABLE NEW_TABLE

It prints the seconds that this took, once Spark had started.
"""

import sys
import time

from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from nirboard.formats.native import FIELDS
from nirboard.lake.tables import EVENT
from nirboard.spark.java import delta, jars_of


def main(raw: str, target: str) -> None:
    conf = {
        "spark.jars": ",".join(map(str, jars_of(delta(), None))),
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
    }
    spark = SparkSession.builder.config(map=conf).getOrCreate()
    schema = T.StructType([field for field in EVENT if field.name in FIELDS])
    started = time.perf_counter()
    rows = spark.read.format("delta").load(raw)
    parsed = rows.select(F.from_json("payload", schema).alias("event")).select("event.*")
    parsed.write.format("delta").save(target)
    print(time.perf_counter() - started)  # noqa: T201


if __name__ == "__main__":
    main(*sys.argv[1:])
