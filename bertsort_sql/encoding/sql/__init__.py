"""An encoding as standalone SQL."""
