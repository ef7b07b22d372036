"""Users' files and databases, read and never written."""
