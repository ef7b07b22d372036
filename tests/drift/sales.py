"""Made-up lines of orders, day by day, and the faults to plant in them."""

import numpy as np
import pandas as pd

from bertsort_sql import TableEncoder
from bertsort_sql.api.frame_plan import plan_frame
from bertsort_sql.api.frames import Frame
from bertsort_sql.api.table_arguments import TableArguments
from bertsort_sql.api.training_table import BesideX
from bertsort_sql.dbt.init.texts import macro_call
from bertsort_sql.plan.profile import profile_arguments

FITTED_DAYS = 56
EXTRAS = ["gift wrap", "express", "note (short, plain)"]


def encoder(**arguments):
    """No model loads."""
    roles = {"channel": "flags", "weekday": "flags", "item": "id", "extras": "tick_boxes"}
    return TableEncoder(roles, weights={"crosses": []}, **arguments)


def profile_call(relation, rows):
    """As `init` would write it."""
    frame = Frame.of(rows)
    given = TableArguments.of(frame, encoder(target="margin").get_params())
    plan, _ = plan_frame(frame, BesideX(None, None, None), given)
    return macro_call("table_profile", relation, **profile_arguments(plan))


def sales(days, orders_a_day=50):
    return pd.concat([_day(day, orders_a_day) for day in days], ignore_index=True)


def _day(day, n_orders):
    """An order's lines have one time, customer and channel. A third of the customers are new."""
    rng = np.random.default_rng(day)
    order = np.repeat(np.arange(n_orders), rng.geometric(0.3, n_orders))
    n_rows, is_weekend = len(order), day % 7 > 4
    minutes = np.sort(rng.integers(8 * 60, 20 * 60, n_orders))
    once = 1000 + day * 10_000 + np.arange(n_orders)
    customers = np.where(rng.random(n_orders) < 1 / 3, once, rng.integers(200, size=n_orders))
    mix = [0.3, 0.6, 0.1] if is_weekend else [0.5, 0.3, 0.2]
    items, ticks = rng.integers(60, size=n_rows), rng.random((n_rows, 3)) < [0.4, 0.2, 0.1]
    start = pd.Timestamp("2024-01-01") + pd.Timedelta(days=day)
    return pd.DataFrame(
        {
            "line_id": day * 100_000 + np.arange(n_rows),
            "ordered_at": start + pd.to_timedelta(minutes[order], "min"),
            "day_number": day,
            "weekday": f"d{day % 7}",
            "customer_id": customers[order],
            "item": [f"i{each}" for each in items],
            "size": rng.choice(["S", "M", "L", "XL"], n_rows, p=[0.15, 0.4, 0.35, 0.1]),
            "channel": rng.choice(["web", "shop's", "007"], n_orders, p=mix)[order],
            "extras": [", ".join(np.array(EXTRAS)[own]) for own in ticks],
            "price": rng.lognormal(3, 0.5, n_rows).round(2),
            "discount": rng.choice([np.nan, 0.1, 0.3], n_rows, p=[0.2, 0.7, 0.1]),
            "is_member": (rng.random(n_orders) < 0.3)[order],
            "margin": items % 5 + rng.normal(size=n_rows),
        }
    )


def _first(value):
    return lambda cells: cells.mask(cells.index == cells.index[0], value)


def _every(nth, change):
    return lambda cells: cells.mask(np.arange(len(cells)) % nth == 0, change(cells))


# By name: its column, what it does to the cells, and some of the words that it should get.
FAULTS = {
    "one new size": ("size", _first("XXL"), "new values, such as 'XXL', in 1 of"),
    "a size gone": ("size", lambda cells: cells.replace("XL", "M"), "'XL' in 0 of"),
    "a size doubled": ("size", _every(6, lambda _: "S"), "'S' in"),
    "a new channel": ("channel", _first("it's {new}"), "new values, such as "),
    "a NULL": ("channel", _first(None), "no value in 1 of"),
    "more NULLs": ("discount", _every(3, lambda _: np.nan), "no value in"),
    "cents": ("price", lambda cells: cells * 100, "far outside the fit's range"),
    "one huge price": ("price", _first(1e12), "far outside the fit's range, such as '1000000"),
    "-1 for unknown": ("price", _every(20, lambda _: -1), "outside the fit's range of 2."),
    "a new discount": (
        "discount",
        lambda cells: cells.replace(0.3, 0.4),
        "0.1 to 0.3, such as '0.4'",
    ),
    "zeros lost": ("channel", _first("7"), "only in leading zeros, such as '7', in 1 of"),
    "zeros gained": (
        "customer_id",
        lambda cells: _first("0017")(cells.astype(str)),
        "only in leading zeros, such as '0017', in 1 of",
    ),
    "a blank": ("item", _first(""), "blank text, which is not NULL, in 1 of"),
    "dearer": ("price", lambda cells: cells * 1.5, "numbers from"),
    "infinity": ("price", _first(np.inf), "values that are no number, such as 'inf'"),
    "numbers as text": ("price", lambda cells: cells.astype(str), "now, and held numbers"),
    "a new format": ("customer_id", lambda cells: "C" + cells.astype(str), "IDs of a new form"),
    "some in a new format": ("item", _every(20, lambda cells: cells.str.upper()), "such as 'I"),
    "other customers": ("customer_id", lambda cells: cells + 500, "new values, such as"),
    "other items": ("item", lambda cells: cells + "00", "new values, such as"),
    "one item for many": ("item", _every(4, lambda _: "i7"), "'i7' in"),
    "a new box": ("extras", _first("express, insured"), "such as 'express, insured'"),
    "a box gone": ("extras", lambda cells: cells.str.replace("express", "gift wrap"), "'express'"),
    "no members": ("is_member", lambda cells: cells & False, "'true' in 0 of"),
    "no time of day": ("ordered_at", lambda cells: cells.dt.floor("D"), "the hour '00' in"),
    "no times": (
        "ordered_at",
        lambda cells: pd.Series(
            ["2024-02-30", "2024-03-01 09:30 PM", *cells[2:].astype(str)], cells.index
        ),
        "no time, such as '2024-02-30', '2024-03-01 09:30 PM', in 2 of",
    ),
    "1970": ("ordered_at", _every(9, lambda _: pd.Timestamp(0)), "such as '1970-01-01"),
}
