description: A bare except also swallows Ctrl-C and typing mistakes. Name the error that is expected, such as ValueError.
files: "services/**/*.py"
criteria:
  - id: no-bare-except
    forbid: '\bexcept\s*:'
