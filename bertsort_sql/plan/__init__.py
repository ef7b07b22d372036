"""What each column of a table is for, and why. Start at `planner.py`.

plan = plan_table(table, settings, FitRequest(share_scales=True), target="margin")
plan.choices["size"]  # Choice(Role.SCALE, "S < M < L")
"""

from bertsort_sql.plan.planner import plan_table
from bertsort_sql.plan.roles import Choice, Folds, Plan, Role, Split
from bertsort_sql.plan.table import DuckDbTable, Table

__all__ = ["Choice", "DuckDbTable", "Folds", "Plan", "Role", "Split", "Table", "plan_table"]
