package objectives

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A document is an objective as its file spells it, with every default left out.
type document struct {
	Description string   `json:"description,omitempty" yaml:"description,omitempty"`
	Objective   string   `json:"objective,omitempty"   yaml:"objective,omitempty"`
	Files       []string `json:"files,omitempty"       yaml:"files,omitempty,flow"`
	Exclude     []string `json:"exclude,omitempty"     yaml:"exclude,omitempty,flow"`
	Lines       Lines    `json:"lines,omitzero"        yaml:"lines,omitempty,flow"`
	Context     []string `json:"context,omitempty"     yaml:"context,omitempty,flow"`
	Edit        []string `json:"edit,omitempty"        yaml:"edit,omitempty,flow"`
	Fix         []string `json:"fix,omitempty"         yaml:"fix,omitempty"`
	Allow       []string `json:"allow,omitempty"       yaml:"allow,omitempty,flow"`
	// Criteria holds bare sentences and criterionDocuments.
	Criteria []any          `json:"criteria,omitempty" yaml:"criteria,omitempty"`
	Budget   budgetDocument `json:"budget,omitzero"    yaml:"budget,omitempty,flow"`
	Guidance string         `json:"guidance,omitempty" yaml:"guidance,omitempty"`
	MetWhen  string         `json:"met_when,omitempty" yaml:"met_when,omitempty"`
	Keep     string         `json:"keep,omitempty"     yaml:"keep,omitempty"`
	OnSave   bool           `json:"on_save,omitempty"  yaml:"on_save,omitempty"`
}

type criterionDocument struct {
	ID       string `json:"id,omitempty"        yaml:"id,omitempty"`
	Run      string `json:"run,omitempty"       yaml:"run,omitempty"`
	Match    string `json:"match,omitempty"     yaml:"match,omitempty"`
	Forbid   string `json:"forbid,omitempty"    yaml:"forbid,omitempty"`
	Schema   string `json:"schema,omitempty"    yaml:"schema,omitempty"`
	Judge    string `json:"judge,omitempty"     yaml:"judge,omitempty"`
	Improve  string `json:"improve,omitempty"   yaml:"improve,omitempty"`
	Expect   string `json:"expect,omitempty"    yaml:"expect,omitempty"`
	Report   string `json:"report,omitempty"    yaml:"report,omitempty"`
	Measure  string `json:"measure,omitempty"   yaml:"measure,omitempty"`
	AtMost   any    `json:"at_most,omitempty"   yaml:"at_most,omitempty"`
	AtLeast  any    `json:"at_least,omitempty"  yaml:"at_least,omitempty"`
	Noise    any    `json:"noise,omitempty"     yaml:"noise,omitempty"`
	Catches  any    `json:"catches,omitempty"   yaml:"catches,omitempty"`
	In       string `json:"in,omitempty"        yaml:"in,omitempty"`
	Timeout  string `json:"timeout,omitempty"   yaml:"timeout,omitempty"`
	Repeat   int    `json:"repeat,omitempty"    yaml:"repeat,omitempty"`
	Hidden   bool   `json:"hidden,omitempty"    yaml:"hidden,omitempty"`
	MinScore int    `json:"min_score,omitempty" yaml:"min_score,omitempty"`
	Required *bool  `json:"required,omitempty"  yaml:"required,omitempty"`
}

// MarshalJSON writes the keys of an objective file, less the defaults. [Parse] reads them back, given the path.
func (o Objective) MarshalJSON() ([]byte, error) { return json.Marshal(o.document()) }

// UnmarshalJSON parses a personal objective.
func (o *Objective) UnmarshalJSON(data []byte) error {
	if bytes.Equal(data, []byte("null")) {
		return nil
	}
	parsed, err := Parse("", data)
	if err == nil {
		*o = parsed
	}
	return err
}

// YAML is the objective as a file for people to read and edit.
func (o Objective) YAML() []byte {
	data, err := yaml.Dump(o.document(), yaml.WithLineWidth(-1), yaml.WithCompactSeqIndent(false))
	if err != nil {
		panic(fmt.Sprintf("a document holds only strings, numbers and booleans: %v", err))
	}
	return data
}

func (o Objective) document() document {
	d := document{
		Description: o.Description, Objective: o.Statement, Files: o.Files, Exclude: o.Exclude, Lines: o.Lines,
		Context: o.Context, Edit: o.Edit, Fix: o.Fix, Allow: o.Allow, Budget: o.Budget.document(), Guidance: o.Guidance, OnSave: o.OnSave,
	}
	if o.MetByAny {
		d.MetWhen = "any"
	}
	if o.KeepLast {
		d.Keep = "last"
	}
	for _, c := range o.Criteria {
		entry := c.document()
		if entry.ID == statementID && o.Statement != "" {
			continue
		}
		if entry.ID == defaultID(len(d.Criteria)) {
			entry.ID = ""
		}
		if entry == (criterionDocument{Judge: c.Text}) {
			d.Criteria = append(d.Criteria, c.Text)
		} else {
			d.Criteria = append(d.Criteria, entry)
		}
	}
	return d
}

func (c Criterion) shortID() string { return c.ID[strings.LastIndexByte(c.ID, '/')+1:] }

func (c Criterion) document() criterionDocument {
	d := criterionDocument{ID: c.shortID(), Report: c.Report, Hidden: c.Hidden, MinScore: c.MinScore}
	texts := map[string]*string{"run": &d.Run, "match": &d.Match, "forbid": &d.Forbid, "schema": &d.Schema, "judge": &d.Judge, "improve": &d.Improve}
	if text, known := texts[c.Kind.textKey()]; known {
		*text = c.Text
	}
	if write := c.Kind.syntax().write; write != nil {
		write(c, &d)
	}
	if c.Expect != nil {
		d.Expect = c.Expect.String()
	}
	if c.Timeout != c.Kind.syntax().timeout {
		d.Timeout = formatDuration(c.Timeout)
	}
	if c.Repeat > 1 {
		d.Repeat = c.Repeat
	}
	if c.Optional {
		d.Required = new(false)
	}
	return d
}

func (a Amount) document() any {
	if a.Percent {
		return strconv.FormatFloat(a.Number, 'f', -1, 64) + "%"
	}
	return a.Number
}
