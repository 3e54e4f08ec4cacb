description: Document this file in its language's usual style. Change only comments and docstrings.
objective: Every public declaration has a short, accurate comment that says what a caller needs to know.
criteria:
  - id: code-unchanged
    judge: Apart from comments and docstrings, the code has not been changed
