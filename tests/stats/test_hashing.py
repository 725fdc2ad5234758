import random

import numpy as np
import pyarrow as pa
import pytest
from pyspark.sql import functions as F
from scipy.stats import chisquare

from nirboard.stats.sums.hashing import buckets_of


@pytest.mark.parametrize(("by", "buckets"), [("sha256", [783, 757]), ("murmur3", [628, 474])])
def test_buckets_are_the_same_in_every_release(by, buckets):
    assert buckets_of(pa.array(["user-1", "user-2"]), 1024, seed=0, by=by).tolist() == buckets


def test_names_of_any_length_and_script_fall_where_spark_puts_them(spark):
    rng, seed = random.Random(0), 2**70
    names = ["".join(rng.choices("ab-7é模🙂", k=length)) for length in [*range(40), 1024] * 3]
    sliced = pa.array(["left out", *names])[1:]
    frame = spark.createDataFrame(pa.table({"name": sliced}))
    theirs = frame.select("name", F.pmod(F.hash(F.lit(str(seed)), "name"), F.lit(1000))).collect()
    ours = buckets_of(sliced, 1000, seed=seed, by="murmur3")
    assert dict(zip(names, ours.tolist(), strict=True)) == dict(theirs)


def test_numbered_names_are_spread_evenly_and_anew_by_each_seed():
    names = pa.array([f"model:{number}" for number in range(100_000)])
    one, other = (buckets_of(names, 64, seed=seed, by="murmur3") for seed in (0, 1))
    assert chisquare(np.bincount(one * 64 + other)).pvalue > 0.001


@pytest.mark.parametrize("names", [[], [""]])
def test_there_may_be_no_name_or_no_letter(names):
    assert len(buckets_of(pa.array(names, pa.string()), 64, seed=0, by="murmur3")) == len(names)
