"""When a level's fraction of the rows has drifted, and the words for it. The macros have these too.

The rule is a test of two fractions, whose noise is multiplied by what the fit's own spans showed.
New IDs go by the rule of `unseen_ids.py`.
"""

from bertsort_sql.tables.profile import SPAN_COUNTS, Usual

STANDARD_ERRORS = 5  # so that a thousand levels together seldom give one false alarm
# Of p(1 - p). In any number of rows, 50% may become 58%, and a rare level 1.4 times as common.
LEAST_SHIFT = 1 / 3
SPAN_MARGIN = 2  # a batch is held against the spans that have up to this many times its rows
# What goes with the seasons does not even out in more than this fraction of the fit's rows.
LONGEST_STRETCH = 1 / 4
FAR_RANGES = 10  # a number is far outside the fit's range when it is this many ranges from it
ROUNDING = 1e-6  # of a range's larger end. A float of 32 bits may be that far outside it.
IN_A_NUMBER = "0123456789."  # an ID's form is its text without these
IDS_A_FORM = 10  # with fewer IDs to each, forms say nothing
NAMED_VALUES = 5
NAMED_SHIFTS = 3

FINDING = "{subject} in {n_rows} of {batch_rows} rows ({now}), against {then} at the fit"
WORDS = {
    "missing": "no value",
    "new": "new values, such as {values},",
    "odd": "IDs of a new form, such as {values},",
    "blank": "blank text, which is not NULL,",
    "zeros": "values that differ from fitted ones only in leading zeros, such as {values},",
    "unreadable": "values that are no {role}, such as {values},",
    "outside": "numbers outside the fit's range of {low} to {high}, such as {values},",
    "far": "values far outside the fit's range, such as {values},",
    "level": "{values}",
    "time": "the hour {values}",
    "number": "numbers from {low} to {high}",
    "least": "numbers up to {high}",
    "greatest": "numbers from {low} up",
    "gone": "the column is gone",
    "empty": "there are no rows",
    "type": "it is {values} now, and held numbers at the fit",
}


def clustering_at(usual: Usual, batch_rows: int, fitted_rows: int) -> float:
    """The finest spans count for any batch, however small."""
    sized = zip(SPAN_COUNTS, usual.clusterings, strict=True)
    counted = [it for count, it in sized if fitted_rows <= SPAN_MARGIN * batch_rows * count]
    return max([usual.clusterings[-1], *counted])


def has_shifted(usual: Usual, now: float, batch_rows: int, fitted_rows: int) -> bool:
    """`now` is the level's fraction of the batch.

    >>> has_shifted(Usual(n_rows=2000), 0.4, 300, 10_000)
    True
    >>> has_shifted(Usual(n_rows=2000, clusterings=[5] * 5), 0.4, 300, 10_000)
    False
    """
    then = usual.n_rows / fitted_rows
    gap, middle = abs(now - then), (now + then) / 2
    variance = middle * (1 - middle)
    clustering = clustering_at(usual, batch_rows, fitted_rows)
    stretch = min(batch_rows, LONGEST_STRETCH * fitted_rows)
    noise = 1 / batch_rows + (clustering - 1) / stretch + clustering / fitted_rows
    return gap > LEAST_SHIFT * variance and gap**2 > STANDARD_ERRORS**2 * variance * noise
