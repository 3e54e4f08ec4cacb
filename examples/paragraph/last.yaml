criteria:
  - id: clear
    judge: A busy reader learns at once what happens, when, and what to do
    min_score: 4
  - id: time
    match: '18:00 UTC'
budget: {iterations: 3}
keep: last
