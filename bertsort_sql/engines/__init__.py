"""What differs between warehouses: their SQL, and how rows leave them."""
