"""An encoding applied in memory."""
