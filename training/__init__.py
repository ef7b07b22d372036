from bertsort_sql.support.console import print_log

print_log()
