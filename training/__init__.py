from bertsort_sql.integrations.console import print_log

print_log()
