"""A session on a Spark Connect server, which needs no Java on this machine."""

import atexit
import warnings
from collections.abc import Mapping
from typing import Any

from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import SparkSession

from nirboard.errors import ConfigError, SetupError
from nirboard.spark import tuning

ADDRESS_VARIABLE = "SPARK_REMOTE"

# About four seconds. Spark's own policy waits ten minutes for a server that is not there.
_FIRST_RETRIES = 4


def connect(address: str, own: tuning.Conf) -> SparkSession:
    """Opens a session on the server at `address`, with `own` settings and nirboard's.

    No error repeats the address, which may hold a token.
    """
    spark = _client(address)
    site = _server_settings(spark)
    atexit.register(spark.stop)  # or the server would keep the session for an hour
    for name, value in tuning.for_connect(site, own).items():
        try:
            spark.conf.set(name, value)
        except AnalysisException:
            if name in own:
                spark.stop()
                raise ConfigError(
                    f"spark.conf: a Spark Connect client cannot set {name}; set it on the server"
                ) from None
    return spark


def _client(address: str) -> SparkSession:
    malformed = SetupError(f"{ADDRESS_VARIABLE} must look like sc://HOST:PORT; fix it or unset it")
    if not address.startswith("sc://"):
        raise malformed
    try:
        return SparkSession.builder.remote(address).getOrCreate()
    except ImportError:
        raise SetupError(
            f"{ADDRESS_VARIABLE} is set, and Spark Connect's client libraries are missing; "
            "install nirboard with its `connect` extra, or unset the variable"
        ) from None
    except ValueError:
        raise malformed from None


def _server_settings(spark: SparkSession) -> Mapping[str, str]:
    """Asks for the server's settings, which also shows that it is there and lets us in."""
    from pyspark.sql.connect.client.retries import DefaultPolicy

    patient = spark.client.get_retry_policies()
    spark.client.set_retry_policies([DefaultPolicy(max_retries=_FIRST_RETRIES)])
    with warnings.catch_warnings(action="ignore"):  # Spark's notice that the retries ran out
        try:
            site = spark.conf.getAll
        except PySparkException as error:
            spark.client.set_retry_policies([])
            spark.stop()
            raise SetupError(
                f"the Spark Connect server in {ADDRESS_VARIABLE} gave no session "
                f"({_status(error)}); check that it is running, and the address and its token"
            ) from None
    spark.client.set_retry_policies(patient)
    return site


def _status(error: Any) -> str:
    """gRPC's name for a failure, such as UNAVAILABLE or UNAUTHENTICATED."""
    has_status = hasattr(error, "getGrpcStatusCode")
    return str(error.getGrpcStatusCode().name) if has_status else type(error).__name__
