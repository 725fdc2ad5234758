"""What the JVM needs before Spark can start: a recent Java, and some jars."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import pyspark
from filelock import FileLock

from nirboard.errors import SetupError

_OLDEST_JAVA = 17
_INSTALL_JAVA = f"install a JDK or JRE of version {_OLDEST_JAVA} or later, or set JAVA_HOME to one"


def check_java() -> None:
    """Checks that Spark's launcher will find a recent Java. Its own failure gives no hint."""
    java_home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=Path(java_home, "bin") if java_home else None)
    if java is None:
        place = f"in JAVA_HOME ({java_home})" if java_home else "on the PATH"
        raise SetupError(f"Spark needs Java, and there is none {place}; {_INSTALL_JAVA}")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    found = re.search(r'version "(?:1\.)?(\d+)', banner)
    if found is None:
        raise SetupError(f"{java} does not run; {_INSTALL_JAVA}")
    if int(found[1]) < _OLDEST_JAVA:
        raise SetupError(f"{java} is Java {found[1]}, too old for Spark; {_INSTALL_JAVA}")


@dataclass(frozen=True)
class Library:
    """Jars that Spark does not come with."""

    package: str  # Maven's group:artifact:version
    jars: tuple[str, ...]  # patterns, one for each file
    proof: str  # a class file that is there when the library is
    cache: str = "."  # its folder within the user's cache


def delta() -> Library:
    """Delta Lake's two jars, in the version of the installed `delta-spark`.

    Ivy resolves some thirty more, among them older copies of Spark's; none is needed.
    """
    release = version("delta-spark")
    artifact = f"delta-spark_{'.'.join(pyspark.__version__.split('.')[:2])}_2.13"
    return Library(
        package=f"io.delta:{artifact}:{release}",
        jars=(f"{artifact}-{release}.jar", f"delta-storage-{release}.jar"),
        proof="io/delta/sql/DeltaSparkSessionExtension.class",
    )


def s3(hadoop: str) -> Library:
    """The client for `s3a://`, in the version of Spark's own Hadoop. It weighs 690 MB."""
    return Library(
        package=f"org.apache.hadoop:hadoop-aws:{hadoop}",
        jars=(f"hadoop-aws-{hadoop}.jar", "bundle-2.*.jar", "analyticsaccelerator-s3-*.jar"),
        proof="org/apache/hadoop/fs/s3a/S3AFileSystem.class",
        cache=f"hadoop-aws-{hadoop}",
    )


def jars_of(library: Library, folder: Path | None) -> list[Path]:
    """The jars in the configured folder, else in the user's cache, fetched on first use."""
    if folder is None:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        folder = cache / "nirboard" / library.cache
        _fill_cache(library, folder)
    if missing := _missing(library, folder):
        raise SetupError(
            f"spark.jars: {folder} lacks {' and '.join(missing)}; Maven's {library.package} "
            "brings them"
        )
    return [max(folder.resolve().glob(f"*{pattern}")) for pattern in library.jars]


def _missing(library: Library, folder: Path) -> list[str]:
    """Ivy puts the group in front of a jar's name, and Maven does not. Either will do."""
    return [pattern for pattern in library.jars if not any(folder.glob(f"*{pattern}"))]


def _fill_cache(library: Library, folder: Path) -> None:
    if not _missing(library, folder):
        return
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"), tempfile.TemporaryDirectory(dir=folder) as work:
            if missing := _missing(library, folder):  # another run may have fetched them meanwhile
                _resolve(library.package, Path(work))
            for pattern in missing:
                [jar] = Path(work, "jars").glob(f"*_{pattern}")
                jar.replace(folder / jar.name.partition("_")[2])
    except (OSError, ValueError, subprocess.CalledProcessError):
        raise SetupError(
            f"Maven's {library.package} could not be downloaded into {folder}. Put "
            f"{' and '.join(library.jars)} in a folder, and name it in the setting spark.jars"
        ) from None


def _resolve(package: str, work: Path) -> None:
    """Lets spark-submit do the download, so that a site's Ivy settings and mirrors apply."""
    script = work / "nothing.py"
    script.touch()
    submit = Path(os.environ.get("SPARK_HOME") or pyspark.__path__[0], "bin", "spark-submit")
    settings = [f"spark.jars.packages={package}", f"spark.jars.ivy={work}"]
    command = [str(submit), "--master=local", "--deploy-mode=client"]
    subprocess.run(
        [*command, *(f"--conf={line}" for line in settings), str(script)],
        env=os.environ | {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"},
        capture_output=True,
        check=True,
    )
