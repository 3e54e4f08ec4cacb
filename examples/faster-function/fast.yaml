description: repeated_ids is slow on long lists. Make it faster, with the same results.
criteria:
  - id: fast
    run: python3 bench.py
    measure: '([\d.]+) ms'
    at_most: 20%
    noise: 10%
    repeat: 3
