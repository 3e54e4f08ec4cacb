description: Add tests to this file, in the style of those that the project has. Keep the existing ones.
objective: The tests cover each public behaviour of the code under test, with its edge cases and its errors.
criteria:
  - id: meaningful
    judge: Every test asserts a concrete result, and would fail if the behaviour that it covers were broken
  - id: strong
    catches: 80%
