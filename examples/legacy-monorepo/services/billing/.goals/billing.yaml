description: Billing keeps money in whole cents.
files: "*.py"
criteria:
  - id: tests
    run: python3 -m unittest
