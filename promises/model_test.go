package promises_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"goal-lsp/internal/modeltest"
)

// A testimony is a readable "met" that the judge gave a text.
type testimony struct {
	text         string
	confirmation bool
}

// answer is the simulation's model.
func (s *simulation) answer(request modeltest.Request) modeltest.Response {
	response, hangs := s.takeTurn(request)
	s.letServerCatchUp()
	if hangs {
		<-request.Context.Done()
	}
	return response
}

func (s *simulation) takeTurn(request modeltest.Request) (response modeltest.Response, hangs bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if request.Context.Err() != nil {
		return response, true
	}
	turn := s.step.Turns[s.calls%len(s.step.Turns)]
	s.calls++
	for _, key := range turn.Typing {
		s.press(key, "during a call")
	}
	// A call that is left over from an earlier run may come at any time, even between a delivery's checks and its edit.
	if s.stragglers == 0 && s.step.isRun() {
		s.happen(turn.Event, "during a call")
	}
	if turn.Note && !s.gone {
		s.count("user: note")
		// The answer does not matter, and waiting for it here would hold up the editor.
		s.editor.Send(noteRequest(s.buffer.URI, s.calls))
	}
	if turn.Fault != "" {
		s.count("provider: " + turn.Fault)
		if s.hung = s.hung || turn.Fault == "hang"; s.hung {
			s.editor.Send(nil) // It wakes the user.
		}
		return faults[turn.Fault], turn.Fault == "hang"
	}
	switch request.Model {
	case "generator":
		s.count("generator: " + turn.Candidate)
		s.generations++
		s.stamps++
		return turn.generate(shown(request), s.stamps, isOn(s.began[expectations], "expected")), false
	case "judge":
		s.count("judge: " + turn.Verdict)
		response, saysMet := turn.judge(shown(request))
		if saysMet {
			s.testified[testimony{lines(shown(request)), strings.Contains(request.System, "confirm or refute")}] = true
		}
		return response, false
	}
	s.count("reviewer")
	return modeltest.Response{Text: "All is met. " + verdicts("met", judgedID)}, false
}

var (
	atOnce = http.Header{"Retry-After-Ms": {"1"}}
	faults = map[string]modeltest.Response{
		"503":            {Status: http.StatusServiceUnavailable, Header: atOnce},
		"429":            {Status: http.StatusTooManyRequests, Header: atOnce},
		"401":            {Status: http.StatusUnauthorized},
		"cut stream":     {Text: fenced(newFile(goals...)).Text, Cut: true},
		"no quota":       {Status: http.StatusTooManyRequests, Text: "insufficient_quota"},
		"error in a 200": {Body: `data: {"error":{"code":403,"message":"denied"}}` + "\n\n"},
	}
)

// generate keeps the user's comments in any whole file that it writes, so a comment that is lost was lost by the product.
func (t turn) generate(shown string, stamp int, secondExpected bool) modeltest.Response {
	text := stamped(strings.Replace(shown, "\n"+syntaxError+"\n", "\n", 1), stamp)
	for _, name := range defects {
		text = turned(text, name, false)
	}
	if t.Right {
		text = turned(text, "right", !isOn(text, "right"))
	}
	wanted := func(name string) bool { return name != "second" || secondExpected }
	right := text
	for _, name := range goals {
		right = turned(right, name, wanted(name))
	}
	head, _, _ := strings.Cut(right, "# About left")
	switch t.Candidate {
	case "right":
		return fenced(right)
	case "better":
		return fenced(turned(text, t.Switch, wanted(t.Switch)))
	case "wrong":
		return fenced(text)
	case "regressing":
		return fenced(turned(text, t.Switch, !wanted(t.Switch)))
	case "trading":
		return fenced(turned(right, t.Switch, !wanted(t.Switch)))
	case "aborting":
		return fenced(turned(turned(text, t.Switch, wanted(t.Switch)), "abort", true))
	case "hanging":
		return fenced(turned(right, "hang", true))
	case "unparsable":
		return fenced(right + syntaxError + "\n")
	case "unchanged":
		return fenced(shown)
	case "truncated":
		return modeltest.Response{Text: fenced(head).Text, Finish: "length"}
	case "open fence":
		return modeltest.Response{Text: "```sh\n" + head}
	case "elided":
		return fenced(head + "# ... rest of the file unchanged ...\n")
	case "prose":
		return modeltest.Response{Text: "I have turned every switch on, and all the tests pass."}
	case "blocked":
		return modeltest.Response{Text: "BLOCKED: the switches are stuck"}
	}
	return modeltest.Response{}
}

func (t turn) judge(text string) (response modeltest.Response, saysMet bool) {
	met := verdicts("met", judgedID)
	switch t.Verdict {
	case "true":
		return modeltest.Response{Text: verdicts(trueVerdict(text), judgedID)}, trueVerdict(text) == "met"
	case "flattering": // It passes the checks too, which nobody asked it about.
		return modeltest.Response{Text: verdicts("met", slices.Sorted(maps.Keys(criteria))...)}, true
	case "harsh":
		response.Text = verdicts("unmet", judgedID)
	case "prose":
		response.Text = "I would not say that it is met, true as that may seem."
	case "conflicting":
		response.Text = met + "\n" + verdicts("unmet", judgedID)
	case "cut off":
		response.Text, response.Finish = met[:len(met)-2], "length"
	case "another id":
		response.Text = verdicts("met", "team/guard", "personal/tests")
	}
	return response, false
}
