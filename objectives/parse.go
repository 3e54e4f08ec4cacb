package objectives

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

const (
	goalsFolder = ".goals"
	statementID = "objective"
)

// Parse reads and validates an objective written in YAML or JSON. The path is DIR/.goals/NAME.yaml, relative to
// the root, or empty for a personal objective. Every error is a [Mistakes].
func Parse(path string, data []byte) (Objective, error) {
	o, p := parse(path, data)
	if err := p.err(); err != nil {
		return Objective{}, err
	}
	return o, nil
}

func parse(path string, data []byte) (Objective, *parser) {
	p := &parser{path: path, source: data}
	o := Objective{Name: p.name(), Path: path}
	if root := p.tree(data); root != nil {
		p.objective(root, &o)
	}
	return o, p
}

// A parser collects the mistakes of one objective, so that it can go on after each.
type parser struct {
	path               string
	source             []byte
	mistakes, warnings Mistakes
}

func (p *parser) report(at *yaml.Node, format string, args ...any) {
	p.mistakes = append(p.mistakes, Mistake{p.path, max(at.Line, 1), max(at.Column, 1), fmt.Sprintf(format, args...)})
}

func (p *parser) err() error {
	if len(p.mistakes) == 0 {
		return nil
	}
	slices.SortStableFunc(p.mistakes, func(a, b Mistake) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return p.mistakes
}

func (p *parser) name() string {
	if p.path == "" {
		return Personal
	}
	name, ok := objectiveName(path.Base(p.path))
	switch {
	case !ok || !fs.ValidPath(p.path) || path.Base(path.Dir(p.path)) != goalsFolder:
		p.report(top, "a team objective is a file .goals/NAME.yaml, with no slash or leading dot in NAME; choose another name")
	case name == Personal:
		p.report(top, "the name %q is kept for each user's own objective; choose another name", Personal)
	}
	return name
}

// objectiveName gives the name that a file of .goals defines. Dot files, such as editors' locks, define none.
func objectiveName(base string) (string, bool) {
	ext := path.Ext(base)
	return strings.TrimSuffix(base, ext), (ext == ".yaml" || ext == ".yml") && !strings.HasPrefix(base, ".")
}

func (p *parser) objective(root *yaml.Node, o *Objective) {
	if root.Kind != yaml.MappingNode {
		p.report(root, `an objective is a mapping; start with "objective:" or "criteria:"`)
		return
	}
	var criteria []field
	for _, f := range p.fields(root, objectiveKeys) {
		switch {
		case isNull(f.value):
		case f.name == "criteria":
			criteria = items(f)
		case f.name == "files" || f.name == "exclude" || f.name == "lines":
			p.scope(f, o)
		default:
			p.setting(f, o)
		}
	}
	o.Criteria = p.criteria(o, criteria)
	// A misspelt key is the likely cause of an empty objective, and is reported already.
	if len(o.Criteria) == 0 && len(p.mistakes) == 0 {
		p.report(root, `nothing says what done means; add "objective" or "criteria"`)
	}
}

func (p *parser) scope(f field, o *Objective) {
	switch personal := p.path == ""; {
	case f.name == "lines" && personal:
		o.Lines = p.lines(f)
	case f.name == "lines":
		p.report(f.key, `only a personal objective has "lines"; remove it`)
	case personal:
		p.report(f.key, "a personal objective belongs to one file; remove %q", f.name)
	case f.name == "exclude":
		o.Exclude = list(f, p.fileGlob)
	default:
		for _, item := range items(f) {
			p.doubtQuotes(item)
		}
		if o.Files = list(f, p.fileGlob); len(o.Files) == 0 {
			p.report(f.value, `"files" is empty; add a glob, or remove the key to match every file`)
		}
	}
}

func (p *parser) setting(f field, o *Objective) {
	switch f.name {
	case "description":
		o.Description = p.text(f)
	case "objective":
		o.Statement = p.text(f)
	case "guidance":
		o.Guidance = p.text(f)
	case "context":
		o.Context = list(f, p.contextGlob)
	case "edit":
		o.Edit = list(f, p.fileGlob)
	case "fix":
		o.Fix = list(f, p.command)
	case "allow":
		o.Allow = list(f, func(item field) string { return p.choice(item, allowances...) })
	case "budget":
		o.Budget = p.budget(f.value)
	case "met_when":
		o.MetByAny = p.choice(f, "all", "any") == "any"
	case "keep":
		o.KeepLast = p.choice(f, "best", "last") == "last"
	case "on_save":
		o.OnSave = p.boolean(f)
	}
}
