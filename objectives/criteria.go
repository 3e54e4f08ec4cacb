package objectives

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v4"
)

const (
	defaultTimeout = 2 * time.Minute
	maxRepeat      = 1000
	maxScore       = 5
)

func defaultID(index int) string { return "c" + strconv.Itoa(index+1) }

func (p *parser) criteria(o *Objective, entries []field) []Criterion {
	var criteria []Criterion
	taken := map[string]bool{}
	if o.Statement != "" {
		criteria = append(criteria, Criterion{ID: o.Name + "/" + statementID, Kind: Judge, Text: o.Statement})
		taken[statementID] = true
	}
	for i, entry := range entries {
		c, place := Criterion{ID: defaultID(i)}, entry.value
		switch entry.value.Kind {
		case yaml.MappingNode:
			place = p.criterion(entry.value, &c)
		case yaml.SequenceNode:
			p.report(place, "a criterion is a sentence or a mapping, not a list; remove the extra dash or brackets")
		default:
			c.Kind, c.Text = Judge, p.words(entry)
		}
		if taken[c.ID] && c.ID != "" {
			p.report(place, `duplicate id %.60q; give this criterion another "id"`, c.ID)
		}
		taken[c.ID] = true
		c.ID = o.Name + "/" + c.ID
		criteria = append(criteria, c)
	}
	return slices.Clip(criteria)
}

// criterion fills c from a mapping and returns the place of its id.
func (p *parser) criterion(mapping *yaml.Node, c *Criterion) *yaml.Node {
	fields := p.fields(mapping, criterionKeys)
	// An unknown key may be the misspelling of a missing one, which then needs no mistake of its own.
	allKnown := 2*len(fields) == len(mapping.Content)
	if c.Kind = kindOf(fields); c.Kind == "" && allKnown {
		p.report(mapping, "nothing decides this criterion; add run, match, forbid, schema, judge or improve")
	}
	syntax := c.Kind.syntax()
	if c.Kind.IsCommand() {
		c.Timeout, c.Repeat = syntax.timeout, 1
	}
	place, given := mapping, map[string]bool{}
	for _, f := range fields {
		isKind := Kind(f.name).textKey() != ""
		switch {
		case isNull(f.value) && !isKind:
		case f.name == "id":
			c.ID, place = p.id(f), f.value
		case f.name == "required":
			c.Optional = !p.boolean(f)
		case slices.Contains(syntax.keys, f.name):
			given[f.name] = true
			p.criterionField(f, c)
		case isKind:
			p.report(f.key, "%q cannot share a criterion with %q; start a new entry for it", f.name, c.Kind)
		case c.Kind != "" && allKnown:
			p.report(f.key, "%q does not apply to a %q criterion; use it with %q", f.name, c.Kind, kindTaking(f.name))
		}
	}
	if c.Kind.IsCommand() && allKnown && !given["run"] && c.Kind != Run {
		p.report(mapping, `%q needs a command; add "run"`, c.Kind)
	}
	if syntax.lacks != nil && allKnown {
		if problem := syntax.lacks(given); problem != "" {
			p.report(mapping, "%s", problem)
		}
	}
	return place
}

// kindOf is the first kind that the fields name. A command with the key of another command's kind is of that kind.
func kindOf(fields []field) Kind {
	var kind Kind
	for _, f := range fields {
		if named := Kind(f.name); kind == "" && named.textKey() != "" || kind == Run && named.IsCommand() {
			kind = named
		}
	}
	return kind
}

func kindTaking(key string) Kind {
	return kinds[slices.IndexFunc(kinds, func(s kindSyntax) bool { return slices.Contains(s.keys, key) })].kind
}

func (p *parser) id(f field) string {
	id := p.scalar(f)
	if strings.ContainsFunc(id, func(r rune) bool { return r == '/' || !unicode.IsPrint(r) }) || id != strings.TrimSpace(id) {
		p.report(f.value, "the id %.60q holds a slash or an invisible character; use letters, digits and dashes", id)
	}
	return id
}

func (p *parser) criterionField(f field, c *Criterion) {
	switch f.name {
	case "run":
		c.Text = p.command(f)
	case "match", "forbid":
		c.Text, c.Pattern = f.value.Value, p.pattern(f)
	case "schema":
		c.Text = p.pathInRoot(f)
	case "judge", "improve":
		c.Text = p.words(f)
	case "expect":
		c.Expect = p.pattern(f)
	case "report":
		c.Report = p.contextGlob(f)
	case "timeout":
		c.Timeout = p.duration(f)
	case "repeat":
		c.Repeat = p.count(f, maxRepeat)
	case "hidden":
		c.Hidden = p.boolean(f)
	case "min_score":
		c.MinScore = p.count(f, maxScore)
	default:
		c.Kind.syntax().read(p, f, c)
	}
}
