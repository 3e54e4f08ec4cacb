description: Make this code faster. Its results and its public names stay as they are.
criteria:
  - id: faster
    improve: Does clearly less work on large inputs, through a better algorithm or fewer allocations, and stays readable
