version: 1
ignore:
  - examples # names malicious versions on purpose
