-- The lookup table. To have it find the ordinal columns itself, leave out the list.
{{ bertsort_sql.orderings(
    ref('students'),
    ['helmet_12m', 'text_while_driving_30d', 'hours_tv_per_school_day', 'school_night_hours_sleep'],
    non_answers={'helmet_12m': ['did not ride'], 'text_while_driving_30d': ['did not drive']},
) }}
