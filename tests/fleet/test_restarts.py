"""An agent that is restarted, or replaced, sees a hand that another saw the beginning of."""

from copy import deepcopy

import pytest

from harness import samples
from pipeline.client import table_config
from pipeline.messages import FieldBatch, Sight
from pipeline.poker.dedupe.identity import same_hand
from pipeline.reducer.table import Reducer


@pytest.mark.slow
@pytest.mark.parametrize("name", [samples.SHORT_STACKS, samples.SIX_HANDED])
def test_wherever_a_table_closes_the_store_knows_its_last_hand_for_part_of_the_whole(name):
    frames = samples.frames(name)
    wholes = {r.hand_id: r for r, *_ in samples.outputs(frames) if r.kind == "hand"}
    config = table_config(frames[0].key.table, samples.POKERTH)
    reducer, stumps = Reducer(config), []
    for batch in samples.batches(frames[:200]):
        reducer.feed(batch)
        closing = FieldBatch(batch.seq + 1, batch.time_ms, sight=Sight.CLOSED)
        last = Reducer(config, deepcopy(reducer.state)).feed(closing)
        stumps += [record for record, *_ in last if record.kind == "hand"]
    assert len(stumps) > 50
    assert [stump for stump in stumps if not same_hand(stump, wholes[stump.hand_id])] == []
