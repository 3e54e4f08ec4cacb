package report

import (
	"embed"
	"fmt"
	htmltemplate "html/template"
	"io"
	"regexp"
	"strings"
	"sync"
	"text/template"

	"github.com/charmbracelet/x/ansi"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
)

// StoryExtensions maps each format of a run's story to its file extension.
var StoryExtensions = map[string]string{"text": ".txt", "markdown": ".md", "html": ".html"}

//go:embed templates
var templateFiles embed.FS

var templateFunctions = template.FuncMap{
	"cautions": cautions, "cost": cost, "count": count, "when": when, "steps": steps, "rows": rows, "plots": plots,
	"fate": fate, "mark": mark, "figure": figure, "qualifiers": qualifiers, "places": places,
	"prose": prose, "paragraphs": paragraphs, "diffLines": diffLines, "literal": literal, "fenced": fenced,
}

var (
	markdownTemplate = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("story.md").Funcs(templateFunctions).ParseFS(templateFiles, "templates/story.md"))
	})
	htmlTemplate = sync.OnceValue(func() *htmltemplate.Template {
		return htmltemplate.Must(htmltemplate.New("story.html").Funcs(templateFunctions).ParseFS(templateFiles, "templates/story.html", "templates/story.css"))
	})
)

// WriteStory writes a run's story as plain text, as Markdown or as one self-contained page with no script.
func WriteStory(w io.Writer, format string, story runner.Story) error {
	switch format {
	case "text":
		plain := &Screen{w: w, width: func() int { return 0 }}
		plain.Story(story)
		return plain.Err()
	case "markdown":
		return markdownTemplate().Execute(w, story)
	case "html":
		return htmlTemplate().Execute(w, story)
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

type diffLine struct{ Class, Text string }

func diffLines(patch string) []diffLine {
	classes := map[byte]string{'+': "added", '-': "removed", '@': "hunk"}
	var lines []diffLine
	for line := range strings.Lines(hunks(patch)) {
		lines = append(lines, diffLine{classes[line[0]], visible(line)})
	}
	return lines
}

// markup matches what Markdown, or a forge's dialect of it, would take as more than text anywhere in a line.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$#!@]|://|www\\.")

// literal makes words stay text after the start of a line of Markdown.
func literal(said string) string {
	return markup.ReplaceAllStringFunc(prose(said), func(found string) string {
		if found == "www." {
			return `www\.`
		}
		return `\` + found
	})
}

func fenced(language, body string) string {
	if language == "diff" {
		body = hunks(body)
	}
	fence := text.Fence(body)
	return fence + language + "\n" + paragraphs(body) + fence
}
