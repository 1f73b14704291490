import math

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from skills.semantic.encoders.onnx_encoder import OnnxEncoder
from skills.services.definition import Trigger
from skills.services.matcher.meaning.encoder import can_read
from skills.services.matcher.meaning.fit import Fit
from skills.services.matcher.meaning.fitting import fit
from skills.services.matcher.meaning.matcher import MeaningMatcher
from skills.services.matcher.meaning.overlap import closer_elsewhere
from skills.services.matcher.meaning.rows import digest_of, rows_of
from skills.services.text.normalising import normalise
from tests.embedding_models import folder_of
from tests.skills.semantic.samples import matched, taught

ODD = ["👍", "👍👍", "?", "123", "a", "refund", "Refund!", "refund refund", "退", "طلب", "x" * 200]
texts = (st.sampled_from(ODD) | st.text(max_size=12)).filter(normalise)
few = st.lists(texts, max_size=2)
triggers = st.builds(
    Trigger, examples=st.lists(texts, min_size=1, max_size=4), counter_examples=few, keywords=few
)


@pytest.fixture(scope="module", params=["none", "english", "multilingual"])
def encoder(request):
    return None if request.param == "none" else OnnxEncoder(folder_of(request.param))


@settings(max_examples=60)
@given(skills=st.dictionaries(st.sampled_from("abc"), triggers, min_size=1), message=texts)
@example(skills={"a": Trigger(examples=["👍"])}, message="refund")
@example(skills={"a": Trigger(examples=["👍"], counter_examples=["no"])}, message="no")
@example(skills=dict.fromkeys("ab", Trigger(examples=["refund"] * 3)), message="refund")
def test_any_examples_fit_and_give_finite_scores(encoder, skills, message):
    rows = rows_of(skills)
    assert digest_of(rows) == digest_of(rows_of(dict(reversed(skills.items()))))
    vectors = {row.text: encoder.encode(row.text) for row in rows if can_read(encoder, row.text)}
    made = fit(rows, encoder, vectors)
    found, found_once_stored = (
        MeaningMatcher(each, encoder, "balanced", skills).match(message, None)
        for each in (made, Fit.from_bytes(made.to_bytes()))
    )
    assert found == found_once_stored
    assert all(math.isfinite(evidence.score) for evidence in found.values())
    own, *others = (trigger.examples for trigger in skills.values())
    others = [text for examples in others for text in examples]
    assert set(closer_elsewhere(own, others, vectors).values()) <= set(range(len(others)))


@pytest.mark.parametrize("examples", [["I want a refund"], ["I want a refund"] * 3 + ["👍"]])
def test_one_example_is_enough_to_match_itself(model, api, examples):
    api.publish("refund", taught(examples))
    assert matched(api, "i want a refund!") == ["refund"]
    assert matched(api, "Who painted Guernica?") == []
