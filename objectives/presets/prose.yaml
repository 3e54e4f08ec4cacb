description: Edit this text. Keep every fact, link and code sample, and the author's voice.
criteria:
  - id: clearer
    improve: Clearer and shorter, in plain words, with correct spelling and grammar
