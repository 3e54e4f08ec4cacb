package agent

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template"

	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
)

// Each prompt starts with what never changes and ends with what changes every iteration, so that providers can cache its prefix.
//
//go:embed prompts/*.tmpl
var promptFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"fence": text.Fenced}).ParseFS(promptFiles, "prompts/*.tmpl"))
})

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

func (e subject) preferencePrompt(c criterion, a, b string, others []tree.Edit, again bool) Prompt {
	page := e.page()
	page.Asked, page.Again, page.A, page.B = []criterion{c}, again, e.excerpt(a), e.excerpt(b)
	for _, edit := range others {
		page.AToB += edit.Patch()
	}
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
	return Prompt{Role: role, System: p.part(name + ".system"), User: p.part(name + ".user"), ReplyTokens: replyTokens}
}

func (p page) part(name string) string {
	var b strings.Builder
	if err := templates().ExecuteTemplate(&b, name, p); err != nil {
		panic(err) // The templates are embedded and tested.
	}
	return strings.TrimSpace(b.String())
}

// Demand words the criterion for a model. It gives away nothing of a hidden check.
func (c criterion) Demand() string {
	if c.Hidden {
		return "a hidden check passes"
	}
	return c.Criterion.Demand()
}
