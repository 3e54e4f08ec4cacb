package store

// Verdict returns a cached answer of the judge.
func (s *Store) Verdict(key string) (answer string, found bool, err error) {
	answers, err := query(s, column[string], `SELECT answer FROM verdicts WHERE key = ?`, key)
	if len(answers) == 0 {
		return "", false, err
	}
	return answers[0], true, err
}

// SaveVerdict caches an answer of the judge. Of two for one key, the first stands.
func (s *Store) SaveVerdict(key, answer string) error {
	return s.exec(`INSERT OR IGNORE INTO verdicts VALUES (?, ?, ?)`, key, answer, now())
}
