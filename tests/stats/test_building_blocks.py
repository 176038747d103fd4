"""The quick forms of plain operations give what the plain ones give."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from time import sleep

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from reliability.stats.arrays import recurring
from reliability.stats.estimate import EstimateArray
from reliability.stats.lazy import lazy
from tests.stats.samples import table


@given(st.lists(st.sampled_from([0, 1, 7, 2**31 - 1, 2**31, 2**32 + 7]), max_size=8))
def test_recurring_keys(keys):
    expected = sorted(key for key, times in Counter(keys).items() if times > 1)
    assert recurring(np.array(keys, dtype=np.int64)).tolist() == expected


@given(arrays(int, (2, 4, 3), elements=st.integers(0, 2)))
def test_two_tables_are_added_cell_by_cell(rows):
    both, own, others = table(rows[0]).aligned_with(table(rows[1]))
    filled = rows.sum(axis=0) > 0
    assert both.dense().tolist() == rows.sum(axis=0).tolist()
    assert [own.tolist(), others.tolist()] == rows[:, filled].tolist()


def test_estimates_are_the_same_one_by_one_and_all_at_once():
    values, bounded, thin = map(np.array, zip(*product([0.5, np.nan], *[[True, False]] * 2), strict=True))
    estimates = EstimateArray(values, values - 0.25, values + 0.25, bounded, thin, "why")
    assert list(estimates) == [estimates[nth] for nth in range(8)]
    assert [each.low for each in estimates] == [0.25, 0.25, *[None] * 6]
    assert [each.reason for each in estimates.take([0, 4])] == [None, "why"]


def test_threads_share_one_large_attribute():
    class Owner:
        @lazy
        def large(self):
            sleep(0.05)
            return object()

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(getattr, [Owner()] * 4, ["large"] * 4))) == 1
