"""When texts are encoded and fits made, what is stored, and what happens when that fails."""

import io
import zipfile
from uuid import uuid4

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from skills.jobs import child, worker
from skills.models import Job
from skills.semantic import fits
from skills.services import limits
from tests.definitions import ask, end, flow, guidance
from tests.skills.semantic.samples import HOURS, REFUND, evaluate, matched, slugs, taught

english = pytest.mark.parametrize("model", ["english"], indirect=True)


@english
def test_a_turn_encodes_its_message_once_and_an_accepted_answer_not_at_all(shop, encode, fit):
    shop.publish("buy", flow("buy", ask("colour", "bye"), end("bye")))
    encode.reset_mock()
    assert shop.say("buy")["action"] == "ask"
    assert encode.call_count == 1
    assert shop.say("blue, please")["action"] == "end"
    assert (encode.call_count, fit.call_count) == (1, 0)


@english
def test_a_specialist_without_examples_encodes_nothing(model, api, specialist, encode):
    api.publish("refund", guidance("refund"))
    assert slugs(api.say("a refund")["matches"]) == ["refund"]
    assert (encode.call_count, specialist.fits.count()) == (0, 0)


def test_a_toggle_a_setting_or_new_instructions_cause_no_fit(shop, fit, encode):
    shop.publish("refund", taught(REFUND, instructions="Be brief."))
    shop.configure(match_by_meaning="strict")
    shop.ok("put", "skills/refund/toggle/", {"enabled": False})
    assert encode.call_count == 0
    answer = evaluate(shop, REFUND[0])
    assert (answer["matches"], slugs(answer["near_misses"])) == ([], ["hours"])
    shop.ok("put", "skills/refund/toggle/", {"enabled": True})
    assert matched(shop, REFUND[0]) == ["refund"]
    assert fit.call_count == 0


def test_a_disabled_skills_examples_are_fitted_and_an_archived_ones_dropped(shop, fit):
    shop.ok("put", "skills/refund/toggle/", {"enabled": False})
    shop.publish("refund", taught(["Can I bring my dog?"]))
    assert fit.call_count == 1
    shop.ok("delete", "skills/refund/")
    assert sorted(row.text for row in fit.call_args.args[0]) == sorted(HOURS)


@english
def test_one_more_example_is_all_that_is_encoded(shop, fit, encode):
    shop.publish("refund", taught([*REFUND, "Reverse the charge"]))
    assert [call.args[1] for call in encode.call_args_list] == ["Reverse the charge"]
    assert fit.call_count == 1
    assert matched(shop, "reverse that charge") == ["refund"]


def test_old_fits_do_not_pile_up_and_none_is_served_without_examples(api, specialist):
    for number in range(9):
        api.publish("refund", taught([f"refund number {number}"]))
    assert specialist.fits.count() <= 6
    api.ok("delete", "skills/refund/")
    assert not specialist.fits.filter(is_served=True)


def test_a_fit_that_is_dropped_before_it_is_served_is_made_again(api, specialist, monkeypatch):
    real, dropped = fits.fit_id_for, []

    def fit_and_drop_once(*arguments):
        fit_id = real(*arguments)
        if not dropped:
            dropped.append(specialist.fits.all().delete())
        return fit_id

    monkeypatch.setattr(fits, "fit_id_for", fit_and_drop_once)
    api.publish("refund", taught(REFUND))
    assert matched(api, REFUND[0]) == ["refund"]


def test_a_stored_fit_is_plain_arrays(shop, specialist):
    with zipfile.ZipFile(io.BytesIO(specialist.fits.get(is_served=True).data)) as archive:
        arrays = [np.load(archive.open(name), allow_pickle=False) for name in archive.namelist()]
    assert arrays
    records = [array[name] for array in arrays for name in array.dtype.names or ()]
    plain = [array for array in arrays if not array.dtype.names]
    assert {array.dtype.kind for array in plain + records} <= set("biufU")


def test_a_pickle_in_a_stored_fit_is_refused_and_keywords_still_work(api, specialist, caplog):
    api.publish("refund", taught(REFUND, "refund"))
    np.savez(buffer := io.BytesIO(), skills=np.array([{}], object))
    specialist.fits.update(id=uuid4(), data=buffer.getvalue())  # loaded fits are cached by id
    api.configure(persona="Changed")
    answer = api.say("a refund")
    assert (slugs(answer["matches"]), answer["degraded"]) == (["refund"], True)
    assert "allow_pickle=False" in caplog.text


@pytest.mark.parametrize("damage", [{"data": b"torn"}, {"is_served": False}])
def test_a_turn_that_finds_no_usable_fit_has_it_repaired(api, specialist, damage):
    api.publish("refund", taught(REFUND))
    specialist.fits.update(id=uuid4(), **damage)
    api.configure(persona="Changed")
    assert api.say(REFUND[0])["degraded"]
    worker.run_due()
    answer = api.say(REFUND[0])
    assert (slugs(answer["matches"]), answer["degraded"]) == (["refund"], False)


def test_a_damaged_fit_is_repaired_although_this_process_has_a_good_copy(api, specialist):
    api.publish("refund", taught(REFUND))
    assert matched(api, REFUND[0]) == ["refund"]
    specialist.fits.update(data=b"torn")
    call_command("sweep")
    assert zipfile.is_zipfile(io.BytesIO(specialist.fits.get(is_served=True).data))


def test_saved_tests_are_not_judged_without_a_trial_fit_that_was_killed(api, fit):
    api.publish("refund", taught(REFUND))
    api.ok("post", "tests/", {"name": "Saved", "turns": [{"text": REFUND[0]}]})
    fit.side_effect = child.ChildKilled("Killed.")
    body = {"definition": taught([*REFUND, "Reverse the charge"]), "publish": True}
    assert api.request("put", "skills/refund/", body).status_code == 503
    fit.side_effect = None
    assert api.ok("put", "skills/refund/", body)["published_version"] == 2


def test_a_publish_that_dies_before_its_fit_leaves_a_job_for_it(api, monkeypatch):
    with monkeypatch.context() as dying:
        dying.setattr(worker, "run", lambda job: None)
        api.publish("refund", taught(REFUND))
    Job.objects.update(due_at="2000-01-01T00:00Z")
    worker.run_due()
    assert matched(api, REFUND[0]) == ["refund"]
    assert not Job.objects.exists()


@english
def test_a_failing_encoder_leaves_keywords_working(shop, encode):
    shop.publish("invoice", guidance("invoice"))
    encode.side_effect = RuntimeError("out of order")
    answer = shop.say("my invoice")
    assert (slugs(answer["matches"]), answer["degraded"]) == (["invoice"], True)


@english
def test_a_publish_stands_when_the_encoder_fails_and_sweep_fits_it(shop, encode):
    working, encode.side_effect = encode.side_effect, RuntimeError("out of order")
    skill = shop.publish("pets", taught(["Can I bring my dog?"]))
    assert skill["published_version"] == 1
    assert "could not be compared" in skill["warnings"][0]["message"]
    encode.side_effect = working
    assert matched(shop, REFUND[0]) == ["refund"]
    call_command("sweep")
    assert matched(shop, "can I bring my dog along") == ["pets"]
    assert shop.ok("get", "skills/pets/")["warnings"] == []


@english
def test_sweep_ends_runs_though_a_fit_fails(shop, encode, capsys):
    encode.side_effect = RuntimeError("out of order")
    shop.publish("pets", taught(["Can I bring my dog?"]))
    with pytest.raises(CommandError, match="Jobs failed: 1"):
        call_command("sweep")
    assert "Runs ended: 0" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("definition", "path"),
    [
        (taught([f"example {n}" for n in range(501)]), "trigger.examples"),
        (taught(REFUND, counter=[f"example {n}" for n in range(501)]), "trigger.counter_examples"),
        (taught(["a" * 1_001]), "trigger.examples.0"),
        (taught(["fine", " "]), "trigger.examples.1"),
        (taught(["A refund"], counter=["a refund!"]), "trigger.examples.0"),
    ],
)
def test_bad_examples_are_refused_by_path(api, definition, path):
    response = api.request("post", "skills/", {"slug": "bad", "definition": definition})
    assert response.status_code == 400
    assert [error["path"] for error in response.json()["errors"]] == [path]


def test_a_specialists_limit_counts_counter_examples_and_disabled_skills(api, monkeypatch):
    monkeypatch.setattr(limits, "EXAMPLES_PER_SPECIALIST", 11)
    api.publish("refund", taught(REFUND, "cash", "repay", counter=["No refund"]))
    api.ok("put", "skills/refund/toggle/", {"enabled": False})
    api.publish("hours", taught(HOURS))
    body = {"definition": taught([*HOURS, "Open today?"]), "publish": True}
    response = api.request("put", "skills/hours/", body)
    assert response.status_code == 400
    assert "at most 11 examples" in response.json()["detail"]
    assert matched(api, HOURS[0]) == ["hours"]


def test_an_example_that_is_closer_to_another_skill_is_warned_of(shop):
    assert shop.ok("get", "skills/refund/")["warnings"] == []
    (warning,) = shop.publish("refund", taught([*REFUND, "Are you open on Sundays?"]))["warnings"]
    assert warning["path"] == "trigger.examples.5"
    assert 'closer to hours, which has "Are you open on Sunday?"' in warning["message"]


def test_a_script_that_the_model_cannot_read_is_warned_of(use_model, api):
    api.publish("refund", taught([*REFUND, "أريد استرداد المبلغ"]))
    for name, count in (("none", 0), ("english", 1), ("multilingual", 0)):
        use_model(name)
        warnings = api.ok("get", "skills/refund/")["warnings"]
        assert ["cannot read Arabic" in each["message"] for each in warnings] == [True] * count
