description: Another tool reported a problem in this file. Change as little as it takes.
objective: 'This problem is fixed at its cause, not silenced, and the code does otherwise what it did:'
