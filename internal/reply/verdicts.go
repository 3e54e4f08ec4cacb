package reply

import (
	"encoding/json"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// A Verdict is a judge's answer on one criterion.
type Verdict struct {
	ID, Reason, Quote string
	Verdict           string // "met", "unmet", "unknown", or "" if only a score was given
	Score             int    // 1 to 5, or 0 if no valid score was given
}

var (
	verdictKey    = lazyregexp.New(`(?i)["'](?:verdicts?|score)["']\s*:`)
	preferenceKey = lazyregexp.New(`(?i)["'](?:better|meaning_kept)["']\s*:`)
)

// Verdicts reads a judge's reply. An id whose verdict is missing, unreadable
// or given twice with different answers is absent from the result.
func Verdicts(reply string, ids []string) map[string]Verdict {
	byID := map[string][]object{}
	intact := scanJSON(reply, verdictKey, func(value json.RawMessage) bool {
		entries := verdictEntries(value)
		for _, entry := range entries {
			byID[entry.text("id")] = append(byID[entry.text("id")], entry)
		}
		return len(entries) > 0
	})
	verdicts := map[string]Verdict{}
	for _, id := range ids {
		if v, ok := agreed(byID[id]); ok && intact {
			verdicts[id] = v
		}
	}
	return verdicts
}

// verdictEntries accepts {"verdicts":[…]}, the array alone, or one entry alone.
// It returns nothing if any entry cannot be told from the others by its id.
func verdictEntries(value json.RawMessage) []object {
	if outer, ok := parseObject(value); ok && outer["verdicts"] != nil {
		value = outer["verdicts"]
	}
	var list []json.RawMessage
	if json.Unmarshal(value, &list) != nil {
		list = []json.RawMessage{value}
	}
	var entries []object
	for _, raw := range list {
		entry, ok := parseObject(raw)
		if !ok || entry.text("id") == "" {
			return nil
		}
		entries = append(entries, entry)
	}
	return entries
}

// agreed returns the last entry's verdict, if every entry gives the same one.
func agreed(entries []object) (Verdict, bool) {
	var last Verdict
	for i, entry := range entries {
		v, ok := readVerdict(entry)
		if !ok || i > 0 && (v.Verdict != last.Verdict || v.Score != last.Score) {
			return Verdict{}, false
		}
		last = v
	}
	return last, len(entries) > 0
}

func readVerdict(entry object) (Verdict, bool) {
	v := Verdict{
		ID:      entry.text("id"),
		Reason:  entry.text("reason"),
		Quote:   entry.text("quote"),
		Verdict: strings.ToLower(entry.text("verdict")),
	}
	if score, _ := field[float64](entry, "score"); slices.Contains([]float64{1, 2, 3, 4, 5}, score) {
		v.Score = int(score)
	}
	if _, given := field[any](entry, "verdict"); !given {
		return v, v.Score != 0
	}
	return v, slices.Contains([]string{"met", "unmet", "unknown"}, v.Verdict)
}

// Preference reads a judge's comparison of two texts. Better is "A", "B" or
// "tie". It is not ok if an answer is missing, unreadable or contradicted.
func Preference(reply string) (better string, meaningKept bool, reason string, ok bool) {
	var answers []object
	intact := scanJSON(reply, preferenceKey, func(value json.RawMessage) bool {
		answer, _ := parseObject(value)
		if answer["better"] == nil {
			return false
		}
		answers = append(answers, answer)
		return true
	})
	choices := map[string]string{"a": "A", "b": "B", "tie": "tie"}
	for i, answer := range answers {
		choice := choices[strings.ToLower(answer.text("better"))]
		kept, stated := field[bool](answer, "meaning_kept")
		if !intact || choice == "" || !stated || i > 0 && (choice != better || kept != meaningKept) {
			return "", false, "", false
		}
		better, meaningKept, reason = choice, kept, answer.text("reason")
	}
	return better, meaningKept, reason, len(answers) > 0
}
