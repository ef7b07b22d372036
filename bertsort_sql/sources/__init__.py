"""How values and rows leave a warehouse or a data frame, and how fitted tables enter one."""
