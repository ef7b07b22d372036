-- The lookup table. With no list of columns, it finds the ordinal ones itself.
{{ bertsort_sql.orderings(ref('students')) }}
