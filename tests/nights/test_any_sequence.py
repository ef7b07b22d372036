"""Seeded sequences of ordinary events. One project holds many shops, so a night is one dbt run.

`BERTSORT_SEQUENCE_SEED` draws other sequences, for a longer hunt.
"""

import os
import random
from collections import defaultdict
from dataclasses import dataclass

from tests.nights.nightly import INCREMENTAL, ONLY_NEW, Pipeline, call, correlation, noise, raw

SEED = int(os.environ.get("BERTSORT_SEQUENCE_SEED", "0"))
N_SHOPS, N_NIGHTS = 4, 5
ZONES = ["UTC", "Europe/Berlin", "America/Los_Angeles", "Pacific/Kiritimati"]
TIMES = ["ts", "ts::date", "timezone('UTC', ts)", "strftime(ts, '%Y-%m-%d %H:%M')"]


def run_night(pipeline, draw, refits, read):
    pipeline.configure(zone=draw.choice(ZONES), bertsort_refit=refits)
    return pipeline.night("run", *["--full-refresh"] * (draw.random() < 0.2), read=read)


@dataclass
class Sales:
    """A source of sales whose target is noise. Each method is one event."""

    draw: random.Random
    first: int = 0
    last: int = 1800
    reloaded: str = "false"
    n_reloads: int = 0
    split: int = 0
    id_type: str = "bigint"
    known_at: str = "ts"
    as_of: str = "ts"

    def add_rows(self):
        self.last += self.draw.choice([100, 600])

    def delete_rows(self):
        self.first += 200

    def reload(self):
        self.n_reloads += 1
        self.reloaded = self.draw.choice(["true", "id % 3 = 0", f"id > {self.last - 500}"])

    def split_anew(self):
        self.split += 1

    def change_the_ids_type(self):
        self.id_type = self.draw.choice(["int", "double", "decimal(12, 2)", "varchar"])

    def change_the_times_types(self):
        self.known_at, self.as_of = self.draw.choices(TIMES, k=2)

    def query(self):
        return f"""select id, id::{self.id_type} as sale, {noise(SEED)} as y,
            (hash(id // 2, 1) % 1200)::{self.id_type} as customer,
            timestamp '2024-03-01' + to_minutes(id * 41) as ts,
            {self.known_at} as known_at, {self.as_of} as as_of,
            id // 100 + if({self.reloaded}, {1000 * self.n_reloads}, 0) as loaded_at,
            if(hash(id, {self.split}) % 3 = 0, 'test', 'train') as split
            from range({self.first}, {self.last}) as t(id)"""


SALES_EVENTS = [
    Sales.add_rows, Sales.delete_rows, Sales.reload, Sales.reload, Sales.split_anew,
    Sales.change_the_ids_type, Sales.change_the_times_types,
]  # fmt: skip


def write_sales_shop(pipeline, n):
    """The shops differ in whether they are frozen, and in whether they learn online."""
    table, freeze, where = raw(f"sales_{n}"), n % 2 == 1, "split = 'train'"
    settings = {"target": "y", "ids": ["customer"], "fold_key": "sale", "shrinkage": 1}
    settings |= {"watermark": "loaded_at"} if n % 4 < 2 else {"where": where}
    pipeline.write_weights(f"weights_{n}", f"sales_{n}", **settings, freeze=freeze)
    fit, pin = "'customer', 'y'", f"freeze={str(freeze).lower()}"
    models = {
        "means": call("target_means", table, fit, "'sale'", repr(where), "smoothing=1", pin),
        "history": call("target_history", table, fit, "'known_at'", pin),
        "weight": call("dictionary_encode", table, f"'customer', ref('weights_{n}'), 'sale'"),
        "mean": call("target_encode", table, f"'customer', ref('means_{n}'), 'sale'"),
        "past_mean": call(
            "point_in_time_encode", table, f"'customer', ref('history_{n}'), 'as_of'"
        ),
    }
    pipeline.project.write_models(**{f"{name}_{n}": sql for name, sql in models.items()})


def test_after_any_sequence_a_noise_target_is_not_predicted(tmp_path):
    draw, pipeline = random.Random(SEED), Pipeline(tmp_path)
    shops = [Sales(draw) for _ in range(N_SHOPS)]
    for n in range(N_SHOPS):
        write_sales_shop(pipeline, n)
    features = [f"{kind}_{n}" for kind in ("weight", "mean", "past_mean") for n in range(N_SHOPS)]
    story, refits, n_checked = [], [], 0
    for _ in range(N_NIGHTS):
        pipeline.load(**{f"sales_{n}": shop.query() for n, shop in enumerate(shops)})
        night = run_night(pipeline, draw, refits, features)
        for model, rows in night.tables.items():
            feature = f"customer_{model.rpartition('_')[0]}"
            assert correlation(rows, feature) < 0.12, (model, story)
            n_checked += 1
        assert all("bertsort_refit" in message for message in night.errors.values()), night.errors

        refits = [*night.errors, f"{draw.choice(['weights', 'means'])}_{draw.randrange(N_SHOPS)}"]
        for n, shop in enumerate(shops):
            for event in draw.sample(SALES_EVENTS, 2):
                event(shop)
                story.append((n, event.__name__))
    assert n_checked > 0.8 * N_NIGHTS * len(features)


@dataclass
class Reviews:
    """A source of reviews, and what its owner says of their order. Each method is one event."""

    draw: random.Random
    n_rows: int = 0
    stars: tuple = (2, 4, 6)
    channels: tuple = ("web", None)
    sql_type: str = "int"
    instructions: str = ""

    def take_other_values(self):
        self.stars = tuple(self.draw.sample(range(1, 10), 3))

    def take_other_spellings(self):
        self.channels = tuple(self.draw.sample(["web", "Web", "WEB", "null", "NULL", None], 2))

    def change_the_type(self):
        self.sql_type = self.draw.choice(
            ["int", "double", "decimal(3, 1)", "decimal(4, 2)", "text"]
        )

    def instruct(self):
        listed = self.draw.sample(range(1, 10), 4)
        self.instructions = self.draw.choice(
            ["", "reverse=['stars']", f"overrides={{'stars': {listed}}}"]
        )

    def query(self):
        """The night's rows alone, as a feed gives them."""
        self.n_rows += 6
        channels = ", ".join("null" if each is None else repr(each) for each in self.channels)
        return f"""select id, {list(self.stars)}[1 + id % 3] as meant,
            meant::{self.sql_type} as stars, ([{channels}]::text[])[1 + id % 2] as ch
            from range({self.n_rows - 6}, {self.n_rows}) as t(id)"""


REVIEW_EVENTS = [
    Reviews.take_other_values, Reviews.take_other_spellings, Reviews.change_the_type,
    Reviews.change_the_type, Reviews.instruct,
]  # fmt: skip
CODED = {"added": "", "replaced": "replace=true", "scaled": "scale=true"}


def write_review_shop(pipeline, n, shop):
    table = raw(f"reviews_{n}")
    models = {
        "ranks": call("orderings", table, "'stars'", shop.instructions),
        "counts": call("level_counts", table, "'ch'"),
        "flags": call("one_hot_encode", table, f"'ch', ref('counts_{n}')"),
    }
    for name, options in CODED.items():
        encoded = call("ordinal_encode", table, f"'stars', ref('ranks_{n}')", options)
        models[name] = INCREMENTAL + encoded + ONLY_NEW
    pipeline.project.write_models(**{f"{name}_{n}": sql for name, sql in models.items()})


def test_after_any_sequence_no_stored_code_has_two_meanings(tmp_path):
    draw, pipeline = random.Random(SEED), Pipeline(tmp_path)
    shops = [Reviews(draw) for _ in range(N_SHOPS)]
    coded = [f"{name}_{n}" for name in CODED for n in range(N_SHOPS)]
    flags = [f"flags_{n}" for n in range(N_SHOPS)]
    story, refits, levels_named, most_rows, n_refused = [], [], defaultdict(set), 0, 0
    for _ in range(N_NIGHTS):
        for n, shop in enumerate(shops):
            write_review_shop(pipeline, n, shop)
        pipeline.load(**{f"reviews_{n}": shop.query() for n, shop in enumerate(shops)})
        night = run_night(pipeline, draw, refits, flags)
        assert all("--full-refresh" in message for message in night.errors.values()), night.errors
        n_refused += len(night.errors)

        with pipeline.held_open():
            stored = {model: pipeline.rows(model) for model in coded}  # the refused ones too
        for model, rows in stored.items():
            pairs = {(row["meant"], row.get("stars_ord", row["stars"])) for row in rows}
            values, codes = map(set, zip(*pairs, strict=True))
            assert None not in codes, (model, pairs, story)
            assert len(values) == len(codes) == len(pairs), (model, pairs, story)
            most_rows = max(most_rows, len(rows))
        for model in flags:
            for row in night.tables[model]:
                (name,) = (name for name in row if name.startswith("ch_") and row[name])
                if name != "ch_other":
                    levels_named[model, name.lower()].add(row["ch"])
        assert all(len(levels) == 1 for levels in levels_named.values()), (levels_named, story)

        refits = [f"{draw.choice(['ranks', 'counts'])}_{draw.randrange(N_SHOPS)}"]
        for n, shop in enumerate(shops):
            for event in draw.sample(REVIEW_EVENTS, 2):
                event(shop)
                story.append((n, event.__name__))
    assert n_refused
    assert most_rows > 6
