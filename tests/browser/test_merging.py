"""The editor's own merge, run in Chromium."""

from pathlib import Path

import pytest

from tests.browser.editing import edit
from tests.definitions import guidance

SEEDS = 300


@pytest.fixture
def editor(tab, owner, specialist):
    edit(tab, owner, specialist, guidance("refund"))
    return tab


@pytest.mark.parametrize("keeps_ids", [True, False], ids=["another tab", "the API"])
def test_generated_edits_are_neither_lost_nor_put_on_another_item(editor, keeps_ids):
    script = Path(__file__).with_name("generated_edits.js").read_text()
    report = editor.evaluate(script, {"seeds": SEEDS, "keepsIds": keeps_ids})
    assert report["faults"] == []
    assert min(report["asked"], report["apart"]) > SEEDS / 10


def test_both_holds_a_passage_once(editor):
    long = " ".join(f"word{number % 70}" for number in range(5000))
    cases = [
        (long, f"First. {long}", f"{long} Last.", f"First. {long} Last."),
        (long, f"{long} Mine.", f"{long} Theirs.", f"{long} Mine. Theirs."),
        ("", f"Mine. {long}", f"{long} Theirs.", f"Mine. {long} Theirs."),
        ("Old.", "Call us today.", "Email us now.", "Call us today. Email us now."),
        ("One.\nTwo.\nThree.", "One!\nTwo.\nThree.", "One.\nTwo.", "One!\nTwo."),
        ("请稍等片刻", "您好请稍等片刻", "请稍等片刻谢谢", "您好请稍等片刻谢谢"),
    ]
    merged = editor.evaluate(
        """async (cases) => {
            const {mergeTexts} = await import('/static/skills/js/editor/merge-texts.js');
            return cases.map((each) => mergeTexts(...each));
        }""",
        cases,
    )
    assert merged == [case[-1] for case in cases]
