"""`evaluate`, on tables whose columns' true worth is known."""

import pickle
from dataclasses import replace
from html import unescape

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.preprocessing import TargetEncoder

from bertsort_sql import BertsortError, BertsortWarning, evaluate
from bertsort_sql.api.evaluation import booster, call, gains
from bertsort_sql.review.evaluation import Evaluation, Gain, Rival
from tests.api.shop import KINDS
from tests.api.worth import USELESS, days, sales, visits
from tests.cli.command_line import refusal, run

pytestmark = pytest.mark.filterwarnings("ignore::bertsort_sql.BertsortWarning")
USEFUL = ["size", "customer_id", "price"]


def by_column(*arguments, **named):
    return evaluate(*arguments, **named).set_index("column")


def are_within_their_noise(found):
    return (found["gain"].abs() <= found["noise"]).all()


class Stop(Exception):
    pass


@pytest.fixture
def encoded(monkeypatch):
    """Gives what the encoder was given and what it made, and fits no model."""

    def stop(ours, *_):
        raise Stop(ours)

    def until_encoded(*arguments, **named):
        with monkeypatch.context() as patch, pytest.raises(Stop) as stopped:  # noqa: PT012
            patch.setattr(call, "Gains", stop)
            evaluate(*arguments, **named)
        return stopped.value.args[0]

    return until_encoded


@pytest.fixture(scope="module")
def of_sales():
    rows, margin = sales()
    rows.insert(0, "sale_id", np.arange(len(rows)))
    with pytest.warns(BertsortWarning) as warned:
        found = evaluate(rows.assign(profit=3 * margin + 1), margin)
    assert sum("gives the target away" in str(each.message) for each in warned) == 1
    return found


def test_a_gain_is_the_fraction_of_the_loss_that_a_column_removes(of_sales):
    found = of_sales.set_index("column")
    assert found.index.tolist() == ["sale_id", *USEFUL, *USELESS, "profit"]
    useful = found.loc[USEFUL]
    assert ((useful["gain"] - 1 / 2).abs() < useful["noise"]).all()
    assert useful["gain_alone"].between(0.15, 0.35).all()
    assert set(useful["verdict"]) == {"helps"}
    assert are_within_their_noise(found.loc[USELESS])
    assert set(found.loc[USELESS, "verdict"]) == {"no clear gain"}


def test_a_key_and_a_giveaway_get_no_credit(of_sales):
    found = of_sales.set_index("column").loc[["sale_id", "profit"]]
    assert found[["role", "gain"]].to_numpy().tolist() == [["key", 0], ["giveaway", 0]]
    assert found.loc["profit", "verdict"].startswith("left out: gives the target away")
    losses = of_sales.comparison.set_index("features")["loss"]
    expected = {"TableEncoder": 1, "TargetEncoder": 1, "no categorical columns": 3}
    for name, loss in (expected | {"no columns at all": 4}).items():
        assert losses[name] == pytest.approx(loss, rel=0.2)
    assert losses["TargetEncoder"] < losses["alphabetical codes"] < losses["no categorical columns"]


@pytest.mark.parametrize("start", ["2023-01-01", "2023-06-25"])  # the second trains past New Year
def test_on_a_trend_the_losses_are_those_of_a_plain_pipeline(start):
    rng, n = np.random.default_rng(0), np.arange(3000)
    customer, x = rng.integers(100, size=3000), rng.normal(size=3000)
    day, y = pd.Timestamp(start) + pd.to_timedelta(n // 10, "D"), 2 * np.sin(customer) + x + n / 200
    rows = pd.DataFrame({"customer_id": customer, "x": x, "day": day})
    found = evaluate(rows, y)

    np.random.seed(0)  # for TargetEncoder's folds
    ids, encoder = customer[:, None], TargetEncoder()
    means = np.r_[encoder.fit_transform(ids[:2400], y[:2400]), encoder.transform(ids[2400:])]
    features = np.c_[means, x, day.year, day.month, day.day_of_week]
    model = HistGradientBoostingRegressor().fit(features[:2400], y[:2400])
    plain = np.mean((model.predict(features[2400:]) - y[2400:]) ** 2)
    losses = found.comparison.set_index("features")["loss"]
    assert losses["TargetEncoder"] == pytest.approx(plain, rel=0.15)
    assert losses["TableEncoder"] == pytest.approx(plain, rel=0.15)
    assert losses["TargetEncoder"] < losses["no categorical columns"]
    assert set(found["verdict"]) == {"helps"}
    assert "wins" not in found.summary


def test_the_summary_names_what_no_rival_has_and_a_role_keeps_it():
    rng = np.random.default_rng(0)
    product = rng.integers(15, size=600)
    rows = pd.DataFrame({"tariff_code": product, "dice": rng.normal(size=600)})
    price = rng.lognormal(size=15)[product] * rng.choice([1, 0.9], 600, p=[0.85, 0.15])
    summary = evaluate(rows, price).summary
    assert "left out 'tariff_code', for every rival too" in summary
    assert "roles=" in summary
    kept = evaluate(rows, price, roles={"tariff_code": "id"})
    assert kept["gain"][0] > 0.9
    assert "TargetEncoder" in kept.comparison["features"].tolist()
    assert "left out" not in kept.summary


def test_the_result_is_a_frame_that_shows_the_comparison_too(of_sales):
    for text in (repr(of_sales), unescape(of_sales._repr_html_())):
        assert all(word in text for word in ("customer_id", "alphabetical codes", of_sales.summary))
    assert type(of_sales.sort_values("gain")) is pd.DataFrame
    assert pickle.loads(pickle.dumps(of_sales)).comparison.equals(of_sales.comparison)


def test_columns_that_repeat_each_other_help_only_alone():
    rows, margin = sales()
    rows = rows[USEFUL].assign(card_id=rows["customer_id"] * 7 % 40, cents=100 * rows["price"])
    twins = by_column(rows, margin).loc[["customer_id", "card_id", "price", "cents"]]
    assert are_within_their_noise(twins)
    assert twins["verdict"].str.startswith("helps alone").all()


def test_a_cross_counts_for_both_its_ids_and_a_sum_for_no_bystander():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(25, size=(4000, 3)), columns=["a_id", "b_id", "c_id"])
    y = rng.normal(size=(25, 25))[rows["a_id"], rows["b_id"]] + rng.normal(0, 0.7, len(rows))
    found = by_column(rows, y, weights={"crosses": [["a_id", "b_id"]], "vector_size": 2})
    assert (found.loc[["a_id", "b_id"], "gain"] > 0.4).all()
    assert (found["gain_alone"] < 0.1).all()
    assert are_within_their_noise(found.loc[["c_id"]])


def test_what_only_names_a_group_gains_nothing_and_the_noise_counts_groups(monkeypatch):
    rows, y, patient = visits()
    found = evaluate(rows, y, groups=patient)
    assert found.method.startswith("Held out by group: 300 rows")
    assert are_within_their_noise(found.set_index("column").loc[[*USELESS, "chart_id"]])
    assert found.set_index("column").loc["dose", "verdict"] == "helps"

    hold_out = call.hold_out
    monkeypatch.setattr(
        call, "hold_out", lambda *given: hold_out(*given)._replace(clusters=np.arange(len(y)))
    )
    by_row = evaluate(rows, y, groups=patient)
    assert found["noise"][0] > 1.5 * by_row["noise"][0]


def test_the_planner_finds_groups_that_have_one_outcome(encoded):
    rows, _, patient = visits()
    holdout = encoded(rows, np.sin(patient)).rows.holdout
    assert holdout.how == "by the group 'chart_id'"
    assert not set(patient[holdout.is_seen]) & set(patient[holdout.is_held_out])


def test_a_group_that_only_the_training_rows_show_is_held_out_whole(encoded, monkeypatch):
    plan_frame = call.plan_frame

    def missing_the_group(*given):
        plan, arrays = plan_frame(*given)
        return replace(plan, folds=plan.folds._replace(group=None)), arrays

    monkeypatch.setattr(call, "plan_frame", missing_the_group)
    rows, _, patient = visits()
    holdout = encoded(rows, np.sin(patient)).rows.holdout
    assert holdout.how == "by the group 'chart_id'"
    assert not set(patient[holdout.is_seen]) & set(patient[holdout.is_held_out])


@pytest.mark.parametrize("has_time", [False, True])
def test_a_row_with_no_group_is_not_used(encoded, has_time):
    rows, y, patient = visits()
    is_lost = np.arange(len(y)) % 3 == 0
    rows = rows[["dose", "box_id"]].assign(chart=np.where(is_lost, np.nan, patient))
    rows["day"] = days(len(y)) if has_time else 1
    holdout = encoded(rows, y, fold_key="chart").rows.holdout
    assert np.array_equal(holdout.is_training | holdout.is_held_out, ~is_lost)
    assert holdout.is_held_out.sum() == pytest.approx(200, abs=10)
    assert not set(patient[holdout.is_training]) & set(patient[holdout.is_held_out])


@pytest.mark.parametrize("how", ["random", "time", "split"])
def test_no_held_out_target_reaches_a_feature_or_a_model(how, monkeypatch):
    rows, margin = sales(400)
    extra = {"random": 1, "time": days(400), "split": ["train", "train", "test", "train"] * 100}
    rows, predictions, held_out = rows[USEFUL].assign(extra=extra[how]), [], []
    losses_of = booster.Booster._losses_of

    def noting(self, predicted):
        predictions.append(predicted)
        held_out[:] = self.held_out
        return losses_of(self, predicted)

    monkeypatch.setattr(booster.Booster, "_losses_of", noting)
    first = evaluate(rows, margin)
    assert how in first.method
    before, predictions[:] = list(predictions), []
    margin[held_out] = np.random.default_rng(1).normal(5, 3, len(held_out))
    assert evaluate(rows, margin).comparison["loss"][0] > 5 * first.comparison["loss"][0]
    assert np.array_equal(before, predictions)


@pytest.mark.parametrize("delay", ["10 days", 10, pd.Timedelta(days=10)])
def test_no_target_trains_that_was_unknown_when_the_held_out_rows_began(encoded, delay):
    rows, margin = sales(1000)
    rows = rows[USEFUL].assign(day=days(1000)).sample(frac=1, random_state=0)
    rows.loc[[0, 999], "day"] = pd.NaT
    given = encoded(rows, margin[rows.index], label_delay=delay).rows
    day = (rows["day"] - days(1)[0]).dt.days.to_numpy()
    assert np.array_equal(given.holdout.is_held_out, day >= 80)
    assert np.array_equal(given.holdout.is_training, day <= 70)
    assert np.array_equal(given.y.is_valid(), day <= 70)


def test_no_group_is_on_both_sides_of_the_time(encoded):
    rows, margin = sales(1000)
    rows, member = rows[USEFUL].assign(day=days(1000)), np.arange(1000) % 50
    holdout = encoded(rows, margin, groups=member).rows.holdout
    assert rows["day"][holdout.is_training].max() < rows["day"][holdout.is_held_out].min()
    assert not set(member[holdout.is_training]) & set(member[holdout.is_held_out])


def test_the_tables_own_split_is_kept(encoded):
    rows, margin = sales(300)
    part = np.array(["train", "test", "train"] * 100)
    holdout = encoded(rows.assign(part=part), margin).rows.holdout
    assert np.array_equal(holdout.is_held_out, part == "test")
    holdout = encoded(rows.assign(part=part), margin.where(part == "train")).rows.holdout
    assert holdout.how == "at random and not by the split 'part'"
    assert set(part[holdout.is_held_out]) == {"train"}


def test_copies_of_a_row_stay_together(encoded):
    rows, margin = sales(200)
    drawn = np.random.default_rng(0).integers(200, size=600)
    holdout = encoded(rows.iloc[drawn].reset_index(drop=True), margin.to_numpy()[drawn])
    holdout = holdout.rows.holdout
    assert not set(drawn[holdout.is_seen]) & set(drawn[holdout.is_held_out])


def test_rare_classes_missing_targets_and_every_kind_of_frame():
    rows, margin = sales(500)
    grade = pd.cut(margin, [-99, 0, 2, 99], labels=["low", "mid", "top"]).astype(object)
    grade[:20], grade[20:30] = None, [f"odd {n}" for n in range(5)] * 2
    rows = rows[["size", "price"]].assign(grade=grade)
    first, *others = (evaluate(kind(rows), target="grade") for kind in KINDS.values())
    assert first["role"].tolist() == ["scale", "number", "target"]
    assert (first["gain"][:2] > 0).all()
    assert "20 others are not used" in first.method
    assert "8 classes: 'low', 'mid', 'odd 0', 'odd 1'," in first.method
    assert np.isfinite(first.comparison["loss"]).all()
    assert all(first.equals(other) for other in others)


def test_rows_count_by_their_weights():
    rows, _ = sales(2000)
    is_heavy = rows["coin"].to_numpy()
    y = np.where(is_heavy, rows["price"], rows["dice"]) + np.sin(np.arange(2000) ** 2) > 0
    found = evaluate(rows[["price", "dice"]].to_numpy(), y, sample_weight=1 + 99 * is_heavy)
    assert found["gain"][0] > 0.2 > 0.05 > found["gain"][1]
    assert "log loss" in found.method


def test_a_table_too_costly_to_refit_gets_estimates_for_its_lesser_columns(of_sales, monkeypatch):
    monkeypatch.setattr(gains, "_MOST_WORK", 0)
    monkeypatch.setattr(gains, "_FEWEST_REFITS", 1)
    found = by_column(*sales())
    is_estimated = found["verdict"].str.endswith("(estimated)")
    assert found.index[~is_estimated].isin(USEFUL).tolist() == [True]
    assert found.loc[USEFUL, "gain"].between(0.35, 0.6).all()
    assert are_within_their_noise(found.loc[USELESS])


def test_a_giveaway_with_a_role_is_doubted():
    rows, margin = sales(200)
    found = by_column(rows[["price"]].assign(twice=2 * margin), margin, roles={"twice": "number"})
    assert "no leak" in found.loc["twice", "verdict"]


@pytest.mark.parametrize(
    ("gain", "words"),
    [
        (0.2, "TableEncoder wins: its loss is 20.0% ± 5.0% less than with it"),
        (0.04, "TableEncoder is not clearly better: its loss is 4.0% ± 5.0% less than with it"),
        (-0.2, "TableEncoder loses: its loss is 20.0% ± 5.0% more than with it"),
    ],
)
def test_the_summary_is_of_the_hardest_rival(gain, words):
    rivals = [Rival("nothing", 2, Gain(0.5, 0.1)), Rival("it", 1 / (1 - gain), Gain(gain, 0.05))]
    summary = Evaluation.of([], 1, rivals, "").summary
    assert summary.startswith(words)
    assert summary.endswith("go with it.") == ("loses" in words)


@pytest.mark.parametrize(
    ("n_rows", "given", "words"),
    [
        (40, {}, "too few rows"),
        (200, {"y": None}, "needs a target"),
        (200, {"y": np.arange(200) == 0}, "does not vary enough"),
        (200, {"y": np.r_[np.inf, np.arange(199) % 9]}, "finite numbers"),
        (200, {"groups": np.arange(200) % 5}, "too few distinct groups"),
        (200, {"sample_weight": np.arange(200) - 1}, "from 0 up"),
        (200, {"time": "size"}, "neither a number nor"),
        (200, {"label_delay": "3 days"}, "label_delay needs"),
        (200, {"time": "price", "label_delay": "3 days"}, "holds plain numbers"),
        (200, {"time": "price", "label_delay": "soon"}, "label_delay"),
        (200, {"time": "price", "label_delay": 50}, "shorter label_delay"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(n_rows, given, words):
    rows, margin = sales(n_rows)
    with pytest.raises(BertsortError, match=words):
        evaluate(rows[["size", "price"]], **{"y": margin} | given)


def test_the_command_prints_a_table_and_writes_a_page(tmp_path):
    rows, margin = sales(600)
    rows = rows[USEFUL].assign(margin=margin, day=days(600), **{"<b>x</b>": rows["till_id"]})
    rows.to_csv(file := tmp_path / "sales.csv", index=False)
    command = ["evaluate", file, "--target-column", "margin", "--id", "<b>x</b>"]
    page = tmp_path / "worth.html"
    printed = run(*command, "--time", "day", "--label-delay", "3", "--output", page)
    assert printed.startswith("Held out by the time 'day': 120 rows, with 460 to train on.")
    lines = {line.split()[0]: line for line in printed.splitlines() if line}
    assert lines["price"].endswith("helps")
    assert lines["<b>x</b>"].split()[1] == "id"
    assert lines["margin"].endswith("left out: the target")
    assert {"alphabetical", "TargetEncoder"} <= lines.keys()
    html = page.read_text(encoding="utf-8")
    assert html.count('class="noise"') == 5 + 4
    assert "&lt;b&gt;x" in html
    assert "<b>x" not in html
    assert "ends in .html" in refusal(*command, "--output", file)
    assert "no column 'profit'" in refusal("evaluate", file, "--target-column", "profit")


def test_the_command_gives_no_credit_to_an_id_whose_rows_have_one_outcome(tmp_path):
    rows, _, patient = visits(60, 5)
    rows[["chart_id", "dose"]].assign(y=np.sin(patient)).to_parquet(file := tmp_path / "x.parquet")
    printed = run("evaluate", file, "--target-column", "y", "--id", "chart_id")
    assert printed.startswith("Held out by the group 'chart_id'")
    assert "left out: gives the target away" in printed
    assert "The plan left out 'chart_id'" in printed


def test_rows_that_were_drawn_with_the_same_seed_are_held_out_fairly():
    machine = np.arange(60).repeat(20)
    failed = (np.random.default_rng(0).random(60) < 0.4)[machine]
    rows = pd.DataFrame({"machine_id": machine, "dice": np.sin(np.arange(len(machine)))})
    assert "by the group 'machine_id'" in evaluate(rows, failed).method
