import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from reliability.study.column import NO_GROUP, Column, Grouping

IN_ORDER = ["2", "10", "", "week 2", "week 10"]


@given(st.lists(st.tuples(st.sampled_from(IN_ORDER), st.booleans()), max_size=20))
def test_groups_are_those_of_pandas_in_natural_order(rows):
    texts, among = [text for text, _ in rows], np.array([kept for _, kept in rows], dtype=bool)
    found = Grouping.by(Column.of(texts), among)
    kept = pd.Series(texts, dtype=object)[among]
    expected = kept.groupby(kept).groups
    assert [(name, own.tolist()) for name, own in found] == [
        (name, list(expected[name])) for name in IN_ORDER if name in expected
    ]
    assert ((found.codes == NO_GROUP) == ~among).all()
