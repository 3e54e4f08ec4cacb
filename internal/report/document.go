package report

import (
	"embed"
	"fmt"
	htmltemplate "html/template"
	"io"
	"strings"
	"sync"
	"text/template"

	"github.com/charmbracelet/x/ansi"

	"goal-lsp/agent"
	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

// StoryExtensions maps each format of a run's story to its file extension.
var StoryExtensions = map[string]string{"text": ".txt", "markdown": ".md", "html": ".html"}

//go:embed templates
var templateFiles embed.FS

var templateFunctions = template.FuncMap{
	"cautions": cautions, "cost": cost, "count": words.Count, "number": words.Number, "when": when, "steps": steps, "rows": rows, "plots": plots,
	"strength": words.Strength,
	"fate":     fate, "mark": mark, "figure": figure, "outcome": words.Outcome, "places": places,
	"subject": words.Subject, "isWide": isWide, "shownPatch": shownPatch,
	"prose": prose, "paragraphs": paragraphs, "diffLines": diffLines, "literal": literal, "fenced": fenced,
}

var (
	markdownTemplate = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("story.md").Funcs(templateFunctions).ParseFS(templateFiles, "templates/*.md"))
	})
	htmlTemplate = sync.OnceValue(func() *htmltemplate.Template {
		return htmltemplate.Must(htmltemplate.New("story.html").Funcs(templateFunctions).ParseFS(templateFiles, "templates/*.html", "templates/story.css"))
	})
)

// A page is a story as the templates see it. Its methods give plain words, which a template must still escape.
type page struct{ runner.Story }

func (p page) Say(said string) string   { return wording(p.Objectives).sentence(said) }
func (p page) Heading(id string) string { return wording(p.Objectives).heading(id) }
func (p page) Ending() string           { return wording(p.Objectives).ending(p.Report) }

func (p page) Why(it agent.Iteration) string { return prose(words.Iteration(it, p.Objectives)) }

func (p page) Verdict(r objectives.Result) string {
	short, why := wording(p.Objectives).verdict(r)
	return short + why
}

// WriteStory writes the story of a run or a batch as plain text, as Markdown or as one self-contained page with no script.
func WriteStory(w io.Writer, format string, story runner.Story) error {
	name, data := "story", any(page{story})
	if story.Batch != nil {
		name, data = "batch", batchPage{story}
	}
	switch format {
	case "text":
		plain := &Screen{w: w, width: func() int { return 0 }}
		plain.Story(story)
		return plain.Err()
	case "markdown":
		return markdownTemplate().ExecuteTemplate(w, name+".md", data)
	case "html":
		return htmlTemplate().ExecuteTemplate(w, name+".html", data)
	}
	return fmt.Errorf("there is no format %q: choose text, markdown or html", format)
}

// paragraphs keeps a text's lines and nothing else that would steer its display.
func paragraphs(said string) string {
	var b strings.Builder
	for line := range strings.Lines(ansi.Strip(said)) {
		b.WriteString(visible(line) + "\n")
	}
	return b.String()
}

// markup matches what Markdown, or a forge's dialect of it, would take as more than text anywhere in a line.
// Its first choice is code that means the same in a table, and cannot run into another backtick.
var markup = lazyregexp.New("`[\\w./ =:,-]+`(?: |$)|[\\\\`*_\\[\\]<>|&~$#!@]|://|www\\.")

// literal makes words stay text after the start of a line of Markdown. Plain code in backticks stays code.
func literal(said string) string {
	return markup.ReplaceAllStringFunc(prose(said), func(found string) string {
		switch {
		case found == "www.":
			return `www\.`
		case len(found) > 1 && found[0] == '`':
			return found
		}
		return `\` + found
	})
}

func fenced(language, body string) string {
	fence := text.Fence(body)
	return fence + language + "\n" + paragraphs(body) + fence
}
