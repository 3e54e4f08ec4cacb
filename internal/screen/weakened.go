package screen

// Weakened returns a sentence for each way in which a change makes the tests ask less: one is removed, skipped or
// rewritten, or the code tampers with what runs them. Silenced is a sentence about a checker that it turns off, or "".
func Weakened(c Change) (tests []string, silenced string) {
	both := compare(c)
	finders := []func(*comparison) string{flagTests, flagDoctests, flagFramework, flagTestDetection, flagAlwaysEqual}
	if !both.isNewFile() { // A new test that is skipped takes nothing away, and a new script may well exit.
		finders = append(finders, newSkip, addedExitOnLoad)
	}
	for _, find := range finders {
		if sentence := find(both); sentence != "" {
			tests = append(tests, sentence)
		}
	}
	return tests, newSuppression(both)
}
