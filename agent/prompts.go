package agent

import (
	"embed"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"text/template"

	"goal-lsp/internal/reply"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// Each prompt starts with what never changes and ends with what changes every iteration, so that providers can cache its prefix.
//
//go:embed prompts/*.tmpl
var promptFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"fence": fence}).ParseFS(promptFiles, "prompts/*.tmpl"))
})

const (
	// wholeFileLines and wholeFileBytes bound the file that the generator is asked to write out in full.
	wholeFileLines = 300
	wholeFileBytes = 16 << 10
	// bytesPerToken errs low, so that the room asked for a reply errs high.
	bytesPerToken = 3
)

// generatorPrompt asks for the next candidate. lost is the last loser, when its evidence is still worth showing.
func (e subject) generatorPrompt(lost *subject, approaches []string, asEdits bool) Prompt {
	page := e.page()
	page.Approaches = approaches
	if lost != nil {
		lost.start = e.text
		loser := lost.page()
		loser.Failing = slices.DeleteFunc(loser.Failing, func(f failure) bool { return slices.Contains(page.Failing, f) })
		page.Lost = &loser
	}
	room := 1024 + 3*len(e.text)/(2*bytesPerToken)
	switch {
	case asEdits:
		page.EditFormat, room = reply.EditFormat, 2048
	case page.Empty:
		room = 2048
	default:
		page.Text = e.text // An excerpt cannot be written out in full.
	}
	prompt := render(Generator, "generate", page, room)
	prompt.Vary = len(approaches) > 0
	return prompt
}

func (e subject) reviewPrompt() Prompt { return render(Reviewer, "review", e.page(), 300) }

func (e subject) verdictPrompt(wording string, criteria []criterion, again bool) Prompt {
	page := e.page()
	page.Asked, page.Again = criteria, again
	page.Graded = slices.ContainsFunc(criteria, func(c criterion) bool { return c.MinScore > 0 })
	prompt := render(Judge, wording, page, 200+200*len(criteria))
	prompt.Vary = again

	idList, _ := json.Marshal(ids(criteria))
	score, scoreKey := "", ""
	if page.Graded {
		score, scoreKey = `,"score":{"type":"integer","enum":[1,2,3,4,5]}`, `,"score"`
	}
	prompt.Schema = fmt.Appendf(nil, verdictSchema, idList, score, scoreKey)
	return prompt
}

func (e subject) preferencePrompt(c criterion, a, b string, again bool) Prompt {
	page := e.page()
	page.Asked, page.Again, page.A, page.B = []criterion{c}, again, e.excerpt(a), e.excerpt(b)
	prompt := render(Judge, "prefer", page, 300)
	prompt.Schema, prompt.Vary = json.RawMessage(preferenceSchema), again
	return prompt
}

// The schemas are written out because their order matters: a model should give its reason before its verdict.
const (
	verdictSchema = `{"type":"object","properties":{"verdicts":{"type":"array","items":{"type":"object","properties":{` +
		`"id":{"type":"string","enum":%s},"reason":{"type":"string"},"quote":{"type":"string"},` +
		`"verdict":{"type":"string","enum":["met","unmet","unknown"]}%s},` +
		`"required":["id","reason","quote","verdict"%s],"additionalProperties":false}}},` +
		`"required":["verdicts"],"additionalProperties":false}`
	preferenceSchema = `{"type":"object","properties":{"reason":{"type":"string"},"meaning_kept":{"type":"boolean"},` +
		`"better":{"type":"string","enum":["A","B","tie"]}},"required":["reason","meaning_kept","better"],"additionalProperties":false}`
)

func render(role Role, name string, p page, replyTokens int) Prompt {
	part := func(suffix string) string {
		var b strings.Builder
		if err := templates().ExecuteTemplate(&b, name+suffix, p); err != nil {
			panic(err) // The templates are embedded and tested.
		}
		return strings.TrimSpace(b.String())
	}
	return Prompt{Role: role, System: part(".system"), User: part(".user"), ReplyTokens: replyTokens}
}

// fence quotes a text so that nothing inside it can close the quotation.
func fence(name, body string) string {
	mark := text.Fence(body)
	return mark + strings.TrimPrefix(path.Ext(name), ".") + "\n" + strings.TrimSuffix(body, "\n") + "\n" + mark
}

// Demand words the criterion for a model. It gives away nothing of a hidden check.
func (c criterion) Demand() string {
	switch {
	case c.Hidden:
		return "a hidden check passes"
	case c.Kind == objectives.Run && c.Expect != nil:
		return fmt.Sprintf("`%s` passes and prints /%s/", c.Text, c.Expect)
	case c.Kind == objectives.Run:
		return fmt.Sprintf("`%s` passes", c.Text)
	case c.Kind == objectives.Measure && c.AtLeast:
		return fmt.Sprintf("`%s` reports a high enough /%s/", c.Text, c.Pattern)
	case c.Kind == objectives.Measure:
		return fmt.Sprintf("`%s` reports a low enough /%s/", c.Text, c.Pattern)
	case c.Kind == objectives.Match:
		return fmt.Sprintf("the file matches /%s/", c.Text)
	case c.Kind == objectives.Forbid:
		return fmt.Sprintf("nothing in the file matches /%s/", c.Text)
	case c.Kind == objectives.Schema:
		return "the file follows the JSON Schema " + c.Text
	case c.Kind == objectives.Improve:
		return "improve it, keeping its behaviour and meaning: " + c.Text
	}
	return text.OneLine(c.Text, len(c.Text))
}
