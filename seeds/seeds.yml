seeds:
  - name: students
    description: Answers to the CDC's Youth Risk Behavior Survey. seeds/README.md credits them.
  - name: storm_readings
    description: Readings of Atlantic storms by NOAA. seeds/README.md credits them.
