"""The Python interface: functions, estimators and scoring."""
