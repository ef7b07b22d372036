"""Features as a Python module: `module.py` writes a copy of `runtime.py`, and the fit as data."""
