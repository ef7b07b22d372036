"""Users' files and databases, read and never written. Start at `table_file.open_table`."""
