import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills.services import limits
from skills.services.knowledge.passages import cut


def test_sections_know_the_headings_above_them():
    text = "# Hotel\nWelcome.\n## Pets\n### Dogs\nYes, for €20.\n\nParking\n-------\nNo."
    assert [(each.headings, each.text) for each in cut("Hotel", text)] == [
        ((), "Welcome."),
        (("Pets", "Dogs"), "Dogs\nYes, for €20."),
        (("Parking",), "Parking\nNo."),
    ]


@pytest.mark.parametrize(
    "text", ["```sh\n# a comment\nls\n```", "#1 seller", "One.\n\n---\n\nTwo.", "## Only a heading"]
)
def test_what_is_no_section_stays_whole(text):
    assert [each.text for each in cut("Title", text)] == [text]


@pytest.mark.parametrize("sentence", ["We ship daily. ", "نشحن كل يوم. ", "我们每天发货。"])
def test_a_long_section_is_cut_evenly_between_sentences(sentence):
    parts = cut("Title", "## Shipping\n" + sentence * (2_500 // len(sentence)))
    assert len(parts) == 3
    for part in parts:
        assert part.text.startswith(f"Shipping\n{sentence}")
        assert part.text.endswith(sentence.strip())
        assert len(part.body) > 500


def test_a_list_stays_with_its_introduction():
    text = "Some words. " * 60 + "\n\nYou will need:\n\n" + "- one more thing\n" * 40
    assert cut("Title", text)[1].text.startswith("You will need:\n\n- one")


def test_each_part_of_a_table_has_its_head():
    head = "| size | chest |\n|---|---|\n"
    parts = cut("Sizes", head + "".join(f"| {n} | {n + 50} cm |\n" for n in range(200)))
    assert len(parts) > 2
    assert all(part.text.startswith(head) for part in parts)


@given(
    st.lists(st.sampled_from(["word ", "x" * 700, "\n", "\n\n", ". ", ":", "字" * 90]), max_size=40)
)
def test_nothing_is_lost_and_no_passage_is_too_long(pieces):
    text = "a" + "".join(pieces)
    bodies = [each.body for each in cut("Title", text)]
    assert "".join("".join(bodies).split()) == "".join(text.split())
    assert all(0 < len(body) <= limits.PASSAGE_CHARS for body in bodies)
