"""The schema of a catalog that holds a lake."""

from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession

from nirboard.errors import ConfigError
from nirboard.spark.faults import scrubbed

_BUILT_IN = "spark_catalog"


def check_lasting(spark: SparkSession, schema: str) -> None:
    """Refuses a schema in Spark's default catalog, which is in memory and would lose the lake."""
    catalog = schema.rpartition(".")[0] or spark.conf.get("spark.sql.defaultCatalog")
    if catalog == _BUILT_IN and spark.conf.get("spark.sql.catalogImplementation") != "hive":
        raise ConfigError(
            "lake.catalog_schema needs a catalog that outlasts the run, and Spark's is in memory; "
            "set spark.sql.catalogImplementation to hive in spark.conf"
        )


def folder_of(spark: SparkSession, schema: str) -> str | None:
    """The folder that holds a schema's tables, or None in a catalog other than Spark's own."""
    with scrubbed("Opening the catalog"):
        try:
            found = spark.catalog.getDatabase(schema)
        except AnalysisException:
            raise ConfigError(
                f"lake.catalog_schema: {schema} cannot be opened; check the catalog's settings, "
                "or make it with CREATE SCHEMA"
            ) from None
    return found.locationUri.rstrip("/") if found.catalog == _BUILT_IN else None
