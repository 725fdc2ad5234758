"""Folders on any file system that Spark reaches, with Spark's own clients and credentials."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from nirboard.errors import ConfigError, InputError

_PASSWORD = re.compile(r"([a-z][a-z0-9+.-]+)://[^/:@]+:(?!\d+/)[^@]*@")
_JAVA_EXCEPTION = re.compile(r"\b(?:java|org|software|com)\.[\w.$]+\.(\w+Exception)")
_CAUSES = {
    "AccessDeniedException": "access was denied; check the credentials and their rights",
    "AccessControlException": "access was denied; check the account's rights",
    "NoAuthWithAWSException": "no credentials were found; set AWS_ACCESS_KEY_ID and its secret",
    "UnknownStoreException": "there is no such bucket",
    "UnknownHostException": "its host is unknown; check the endpoint",
    "ConnectException": "its server does not answer; check the endpoint",
    "UnsupportedFileSystemException": "Spark has no client for it; for S3, write s3a://",
    "ClassNotFoundException": "Spark lacks the jars of its client",
}


def jvm_of(spark: SparkSession) -> Any:
    """The session's Java gateway, or None on Spark Connect."""
    return getattr(spark, "_jvm", None)


def refuse_credentials(address: str) -> None:
    """Refuses an address with a password, which the lake, MLflow and Spark's plans would keep."""
    if found := _PASSWORD.match(address):
        raise ConfigError(
            f"an address that starts with {found[1]}:// holds credentials; take them out, and "
            "give them in the environment or in spark.conf"
        )


class Folder:
    """A folder that is reached through the driver's Hadoop clients, so not on Spark Connect.

    Errors say what kind of failure it was, and no more: a store's own words may quote a key.
    """

    def __init__(self, spark: SparkSession, address: str) -> None:
        self.address = address
        self._path = jvm_of(spark).org.apache.hadoop.fs.Path
        with self._explained():
            conf = spark._jsparkSession.sessionState().newHadoopConf()
            self._system = self._path(address).getFileSystem(conf)

    def exists(self) -> bool:
        """Whether the folder is there."""
        with self._explained():
            return bool(self._system.exists(self._path(self.address)))

    def touch(self, name: str) -> None:
        """Writes an empty file, in place of any with that name."""
        with self._explained():
            self._system.create(self._path(self.address, name), True).close()

    def remove(self, name: str) -> None:
        """Deletes a file, if it is there."""
        with self._explained():
            self._system.delete(self._path(self.address, name), False)

    def times(self) -> dict[str, float]:
        """When each file was last written, in seconds on the store's clock."""
        with self._explained():
            found = self._system.listStatus(self._path(self.address))
            return {file.getPath().getName(): file.getModificationTime() / 1000 for file in found}

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (PySparkException, Py4JError) as error:
            kinds = _JAVA_EXCEPTION.findall(str(error)) or [type(error).__name__]
            cause = next((_CAUSES[kind] for kind in reversed(kinds) if kind in _CAUSES), kinds[0])
            raise InputError(f"cannot use {self.address}: {cause}") from None
