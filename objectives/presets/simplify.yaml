description: Simplify this code. Its behaviour and its public names stay as they are.
criteria:
  - id: simpler
    improve: Easier to read, with less nesting, less repetition and no needless code
