"""Every stored format: its columns, its version, and how an older one is read."""
