-- Every column of students, plus a code for each column that the lookup table has ranked.
{{ bertsort_sql.ordinal_encode(ref('students'), lookup=ref('orderings')) }}
