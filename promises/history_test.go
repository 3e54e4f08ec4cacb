package promises_test

import (
	"slices"

	"pgregory.net/rapid"
)

// A history is a project and all that its user and its model will do. The seed decides it; the scheduler decides the races.
type history struct {
	Editor, Apply, Review string
	Ending                string
	BOM, NoFinalNewline   bool
	// BothOpen means that the editor starts with the expectations open too.
	BothOpen bool
	Confined bool
	// On are the switches that start on, and Personal the criteria of the personal objective.
	On, Personal []string
	Team         string
	// Linter makes the team's command one for all files, which always has a finding in the expectations.
	Linter bool
	// Erratic lets the judge lie and ramble.
	Erratic bool
	Steps   []step
}

// A step is one thing that the user asks for, and what happens while the server is at it.
type step struct {
	Action string
	// Before is typed ahead of the action, and AtEdit as the server's first edits arrive, one at each.
	Before, AtEdit []keystroke
	// Event changes the project ahead of the action.
	Event event
	// Luck has a letter for each of the first executions of a check that depends on it. An x is bad luck.
	Luck   string
	Pursue []string
	// Iterations and Calls are a run's budget.
	Iterations, Calls int
	// Turns answer the model's calls, round and round.
	Turns []turn
	// Interruption comes once the model hangs, or once the server has sent After messages if that is not 0.
	Interruption string
	After        int
}

func (s step) isRun() bool { return s.Action == "run" || s.Action == "resume" }

// A turn is the answer to one call: the provider's fault if it has one, otherwise the reply of whichever role was asked.
type turn struct {
	Fault, Candidate, Verdict string
	Switch                    string
	// Right turns that switch over as well.
	Right bool
	// Typing, an Event and a Note come from the user while the call is open.
	Typing []keystroke
	Event  event
	Note   bool
}

// A keystroke adds a "line" above a switch, adds a "word" to its line, or "turns" it over.
type keystroke struct{ Kind, Switch string }

// An event is a change to the project other than typing in the file. [simulation.happen] has the kinds.
type event struct {
	Kind string
	// A checkout turns Switch over. It may turn the expectations over too, and bring team commands that are not approved.
	Switch              string
	Expectations, Pulls bool
	// Reloads means that the editor notices a checkout at once.
	Reloads bool
}

// percent is uniform, unlike rapid's integers, which favour the small.
var percent = rapid.Custom(func(t *rapid.T) (n int) {
	for _, bit := range rapid.SliceOfN(rapid.Bool(), 10, 10).Draw(t, "bits") {
		if n *= 2; bit {
			n++
		}
	}
	return n * 100 / 1024
})

func chance(t *rapid.T, inHundred int) bool { return percent.Draw(t, "chance") < inHundred }

type odds []struct {
	inHundred int
	choice    string
}

// draw returns "" for the share that no choice has.
func (o odds) draw(t *rapid.T) string {
	n := percent.Draw(t, "choice")
	for _, option := range o {
		if n -= option.inHundred; n < 0 {
			return option.choice
		}
	}
	return ""
}

func some(t *rapid.T, inHundred int, all ...string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(string) bool { return !chance(t, inHundred) })
}

var histories = rapid.Custom(func(t *rapid.T) history {
	h := history{
		Editor:   odds{{40, "strict"}, {35, "Neovim"}, {25, "unversioned"}}.draw(t),
		Apply:    odds{{40, "proven"}, {30, "met"}, {30, "never"}}.draw(t),
		Review:   odds{{60, "auto"}, {15, "always"}, {25, "never"}}.draw(t),
		Ending:   odds{{65, "\n"}, {35, "\r\n"}}.draw(t),
		BOM:      chance(t, 10),
		BothOpen: chance(t, 40),
		Confined: chance(t, 2),
		On:       slices.Concat(some(t, 36, goals...), some(t, 15, "left", "right")),
		Team:     odds{{18, "approved"}, {12, "unapproved"}}.draw(t),
		Erratic:  chance(t, 50),

		NoFinalNewline: chance(t, 15),
	}
	h.Personal = drawCriteria(t, h)
	h.Linter = !h.BOM && chance(t, 40) // The shell complains of a BOM, and a linter's list must hold only findings.
	h.Steps = []step{drawStep(t, h, "run")}
	if h.Apply == "never" {
		h.Steps = append(h.Steps, drawStep(t, h, "apply"))
	}
	actions := odds{{30, "run"}, {22, "resume"}, {26, "apply"}, {5, "discard"}, {6, "evaluate"}, {4, "save"}, {7, "restart"}}
	if h.Team != "" {
		actions = odds{{20, "run"}, {12, "resume"}, {20, "apply"}, {8, "evaluate"}, {10, "save"}, {4, "restart"}, {13, "trust"}, {13, "pull"}}
	}
	for len(h.Steps) < 8 && chance(t, 66) {
		h.Steps = append(h.Steps, drawStep(t, h, actions.draw(t)))
	}
	return h
})

func drawCriteria(t *rapid.T, h history) []string {
	ids := slices.Concat(some(t, 50, "personal/shape", judgedID), some(t, 30, "personal/apart"), some(t, 8, "personal/blind"))
	// A history has one way to see the tested switches, since a second would cover for the first.
	ids = append(ids, odds{
		{25, "personal/tests"}, {20, "personal/suite"}, {10, "personal/flooded"}, {12, "personal/unreadable"}, {8, "personal/measure"},
	}.draw(t))
	if !h.Confined { // A confined check cannot use up its luck.
		ids = append(ids, odds{{14, flakyID}, {6, "personal/cold-build"}, {5, "personal/cold-measure"}}.draw(t))
	}
	if ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" }); len(ids) == 0 {
		return []string{"personal/tests"}
	}
	return ids
}

func drawEvent(t *rapid.T, inHundred int) event {
	if !chance(t, inHundred) {
		return event{}
	}
	return event{
		Kind: odds{
			{27, "write expectations"}, {20, "type expectations"}, {3, "open expectations"}, {5, "close expectations"},
			{35, "checkout"}, {10, "delete"},
		}.draw(t),
		Switch:       odds{{35, "first"}, {35, "second"}, {30, "guard"}}.draw(t),
		Expectations: chance(t, 30), Pulls: chance(t, 30), Reloads: chance(t, 60),
	}
}

func drawStep(t *rapid.T, h history, action string) step {
	s := step{
		Action: action, Before: drawTyping(t, 35, switches...), AtEdit: drawTyping(t, 30, "left"), Pursue: []string{"personal"},
		Iterations: 1 + percent.Draw(t, "iterations")%5, Calls: 1 + percent.Draw(t, "calls")%14,
		Interruption: odds{{30, "stop"}, {22, "close"}, {22, "hang up"}, {16, "quit"}, {10, "time"}}.draw(t),
	}
	switch action {
	case "run", "resume":
		s.Event, s.Luck = drawEvent(t, 10), odds{{55, "x"}, {15, "xx"}, {10, ".x"}}.draw(t)
	case "apply":
		s.Event = drawEvent(t, 50)
	}
	if h.Team != "" && chance(t, 40) {
		s.Pursue = append(some(t, 50, "personal"), "team")
	}
	if chance(t, 20) {
		s.After = 1 + percent.Draw(t, "after")%30
	}
	for range 7 {
		s.Turns = append(s.Turns, drawTurn(t, h))
	}
	return s
}

func drawTurn(t *rapid.T, h history) turn {
	drawn := turn{
		Fault: odds{{5, "503"}, {2, "429"}, {1, "401"}, {1, "no quota"}, {1, "error in a 200"}, {1, "cut stream"}, {3, "hang"}}.draw(t),
		Candidate: odds{
			{30, "right"}, {16, "better"}, {6, "wrong"}, {5, "regressing"}, {14, "trading"}, {7, "aborting"}, {3, "hanging"},
			{4, "unparsable"}, {2, "unchanged"}, {3, "truncated"}, {2, "open fence"}, {2, "elided"}, {2, "prose"}, {2, "empty"}, {2, "blocked"},
		}.draw(t),
		Verdict: "true", Switch: goals[percent.Draw(t, "switch")%len(goals)], Right: chance(t, 45),
		Typing: drawTyping(t, 25, "left"), Event: drawEvent(t, 15), Note: chance(t, 4),
	}
	if h.Erratic {
		drawn.Verdict = odds{
			{40, "true"}, {25, "flattering"}, {7, "harsh"}, {7, "prose"}, {7, "conflicting"}, {7, "cut off"}, {7, "another id"},
		}.draw(t)
	}
	return drawn
}

func drawTyping(t *rapid.T, inHundred int, turnable ...string) (keys []keystroke) {
	for len(keys) < 4 && chance(t, inHundred) {
		kind, among := odds{{35, "line"}, {20, "word"}, {45, "turn"}}.draw(t), switches
		if kind == "turn" {
			among = turnable
		}
		keys = append(keys, keystroke{kind, among[percent.Draw(t, "switch")%len(among)]})
	}
	return keys
}
