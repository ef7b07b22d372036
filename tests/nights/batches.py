"""What an encoding makes of rows that are not the fit's own, as tests that any engine can run."""

import pytest

from tests.nights.nightly import VIEW, Pipeline, call, noise, raw


def loans(ids="range(600)", key="id", member="id // 2", draw="id"):
    return f"""select id, {key} as loan, 'm' || ({member}) as member, id % 4 as branch,
        {noise(row=draw)} as y, y > 0 as is_late, ['low', 'top'][1 + is_late::int] as tier
        from {ids} as t(id)"""


REKEYED = {
    "renumbered": loans(key="id + 9000"),
    "reversed": loans(key="599 - id"),
    "partly": loans(key="if(id % 50 = 7, id + 9000, id)"),
    "grown": loans("range(700)", key="id + 9000", member="if(id < 600, id // 2, id % 300)"),
    "all_grown": loans("range(900)", key="id + 9000", member="if(id < 600, id // 2, id % 300)"),
    "shifted": loans("range(20, 600)", key="id - 20"),
    "unlabelled": f"select id, loan, member, branch from ({loans(key='id + 9000')})",
}
ORDINARY = {
    "appended": loans("range(700)", member="if(id < 600, id // 2, id % 300)"),
    "a_part": loans("range(200)"),
    "corrected": f"select * replace (if(id < 9, 9, branch) as branch) from ({loans()})",
}
# With the fit's own number of rows for each member, or not.
NEW = {
    "same_panel": loans(key="id + 9000", draw="id + 9000"),
    "restated": f"select * replace (1.1 * y as y) from ({loans(key='id + 9000')})",
    "other_rows": loans("range(9000, 9900)", member="hash(id) % 300"),
}
STRANGERS = loans("range(9000, 9300)", member="if(id % 10 = 0, id % 300, id)")
TABLES = {"loans": loans(), "strangers": STRANGERS} | REKEYED | ORDINARY | NEW
TABLES["other_split"] = f"select * replace (id // 2 % 2 + 1 - id % 2 as branch) from ({loans()})"
# Three rows have moved, and new rows of the same members hide that.
TABLES["edited"] = f"""{loans(key="if(id % 200 = 7, id + 9000, id)")}
    union all {loans("range(607, 1200, 200)", member="(id - 600) // 2")}"""
TABLES["later"] = loans()
TABLES["new_strangers"] = f"{loans()} union all {STRANGERS} where id < 9060"
TABLES["rounded"] = "select 1 as id, 1e17::double as member"
COPIED = {
    "oversampled": f"select loan + 600 * n as id, member, y from ({loans()}), range(3) as t(n)",
    "late_oversampled": f"""select loan + 600 * n as id, member, loan % 97 as amount, is_late as y
        from ({loans()}), range(4) as t(n) where is_late or n = 0""",
}
TABLES |= COPIED
TABLES["bare"] = f"select id, member, branch // 2 as branch, is_late as y from ({loans()})"
IDS = ["member", "branch"]


def encode(table, fitted="means", more="'loan'"):
    return call("target_encode", raw(table), IDS, f"ref('{fitted}')", more)


def with_every_encoder(table):
    rows = f"{raw(table)}, 'member'"
    return {
        f"{table}_mean": call("target_encode", rows, "ref('means'), none"),
        f"{table}_frequency": call("frequency_encode", rows, "ref('counts')"),
        f"{table}_flags": call("one_hot_encode", rows, "ref('counts')"),
        f"{table}_past": call("point_in_time_encode", rows, "ref('history'), 'id'"),
    }


def build(folder, engine=None):
    pipeline, fit = Pipeline(folder, engine, "batches"), f"{raw('loans')}, {IDS}"
    pipeline.load(**TABLES)
    pipeline.project.write_models(
        means=call("target_means", fit, "'y', 'loan'"),
        early_means=call("target_means", fit, "'y', 'loan', 'loan < 600'"),
        half_means=call("target_means", raw("loans"), "'member', 'is_late', 'loan', 'branch = 0'"),
        tier_means=call("target_means", fit, "'tier', 'loan', classes=['top', 'low']"),
        unfolded_means=call("target_means", fit, "'y', none"),
        unique_counts=call("level_counts", raw("loans"), "'loan'"),
        counts=call("level_counts", fit),
        history=call("target_history", fit, "'y', 'id'"),
        **{f"of_{table}": encode(table) for table in REKEYED | ORDINARY | NEW},
        **{
            name: model
            for table in [*COPIED, "bare"]
            for name, model in {
                f"{table}_means": call("target_means", raw(table), "'member', 'y', 'id'"),
                f"of_{table}": call(
                    "target_encode", raw(table), f"'member', ref('{table}_means'), 'id'"
                ),
            }.items()
        },
        **{f"told_{table}": encode(table, more="'loan', trained='false'") for table in NEW},
        **with_every_encoder("strangers"),
        **with_every_encoder("other_rows"),
        **with_every_encoder("rounded"),
        rounded_counts=call("level_counts", raw("rounded"), "'member'"),
        of_edited=encode("edited"),
        as_a_view=VIEW + encode("renumbered"),
        past_the_filter=encode("renumbered", "early_means"),
        split_anew=call("target_encode", raw("other_split"), "'member', ref('half_means'), 'loan'"),
        as_classes=encode("partly", "tier_means"),
        as_told=encode("renumbered", more="'loan', trained='id < 600'"),
        later_view=VIEW + encode("later"),
        among_old_rows=encode("new_strangers", "early_means"),
        as_expected=call("frequency_encode", raw("strangers"), "'loan', ref('unique_counts')"),
        unfolded=encode("a_part", more="none"),
        never_folded=encode("loans", "unfolded_means", "none"),
        only_scored=encode("loans", more="none, trained='false'"),
        new_unfolded=encode("same_panel", "unfolded_means", "none"),
    )
    night = pipeline.night("run")
    night.tables["later_view"] = pipeline.rows("later_view")
    pipeline.load(later=loans(key="if(id < 100, id + 9000, id)"))
    try:
        pipeline.rows("later_view")
    except Exception as error:  # Each engine has its own.
        night.errors["read_later"] = str(error)
    return night


class Batches:
    """Needs a fixture `night`, from `build`."""

    @pytest.mark.parametrize(
        "model",
        [f"of_{name}" for name in REKEYED]
        + ["as_a_view", "past_the_filter", "as_classes", "as_told", "read_later"],
    )
    def test_rows_of_the_fit_under_other_keys_are_refused(self, night, model):
        assert "now have another 'loan'" in night.errors[model]

    def test_a_view_works_until_its_keys_change(self, night):
        assert len(night.tables["later_view"]) == 600

    @pytest.mark.parametrize("table", ORDINARY)
    def test_other_rows_are_not_refused(self, night, table):
        assert f"of_{table}" not in night.errors

    @pytest.mark.parametrize("table", NEW)
    def test_rows_that_may_be_the_fits_own_need_the_users_word(self, night, table):
        assert "others stand in their place" in night.errors[f"of_{table}"]
        assert f"told_{table}" not in night.errors

    def test_a_few_rows_that_may_have_moved_draw_a_warning(self, night):
        assert "--select means+ --vars '{bertsort_refit: [means]}'" in night.warnings["of_edited"]

    def test_nor_are_rows_that_only_changed_sides_of_the_filter(self, night):
        assert "may now pass for new ones" in night.warnings["split_anew"]

    @pytest.mark.parametrize("model", with_every_encoder("strangers"))
    def test_a_batch_of_unseen_ids_is_named(self, night, model):
        assert "270 of 300 rows have an ID in 'member'" in night.warnings[model]

    def test_trained_rows_do_not_hide_such_a_batch(self, night):
        assert "54 of 60 rows have an ID in 'member'" in night.warnings["among_old_rows"]

    @pytest.mark.parametrize("model", ["unfolded", "never_folded"])
    def test_trained_rows_with_no_fold_key_are_named(self, night, model):
        assert "now hold their own target" in night.warnings[model]

    @pytest.mark.parametrize("table", COPIED)
    def test_copies_under_keys_of_their_own_are_named(self, night, table):
        assert "are equal in all but 'id'" in night.warnings[f"of_{table}"]

    def test_an_ordinary_night_is_quiet(self, night):
        quiet = {*with_every_encoder("other_rows"), *(f"of_{table}" for table in ORDINARY)}
        quiet |= {"as_expected", "only_scored", "new_unfolded", "later_view", "of_bare"}
        assert not quiet & {*night.warnings, *night.errors}

    @pytest.mark.parametrize("model", [*with_every_encoder("rounded"), "rounded_counts"])
    def test_an_id_that_a_float_has_rounded_is_refused(self, night, model):
        assert "holds floats too large to tell neighbouring IDs apart" in night.errors[model]
