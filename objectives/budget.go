package objectives

import (
	"cmp"
	"encoding/json"
	"math"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

const (
	defaultIterations  = 5
	defaultPatience    = 4
	callsPerIteration  = 8
	tokensPerIteration = 80_000
	timePerIteration   = 4 * time.Minute
	// maxScale keeps the scaled defaults from overflowing.
	maxScale = 25_000
)

// Or fills the fields that are unset from the fallback.
func (b Budget) Or(fallback Budget) Budget {
	return Budget{
		Iterations: cmp.Or(b.Iterations, fallback.Iterations),
		Calls:      cmp.Or(b.Calls, fallback.Calls),
		Tokens:     cmp.Or(b.Tokens, fallback.Tokens),
		Time:       cmp.Or(b.Time, fallback.Time),
		Patience:   cmp.Or(b.Patience, fallback.Patience),
	}
}

// Resolved fills the fields that are unset with their defaults, of which calls, tokens and time scale with iterations.
func (b Budget) Resolved() Budget {
	scale := min(cmp.Or(b.Iterations, defaultIterations), maxScale)
	return b.Or(Budget{
		Iterations: defaultIterations,
		Calls:      scale * callsPerIteration,
		Tokens:     scale * tokensPerIteration,
		Time:       time.Duration(scale) * timePerIteration,
		Patience:   defaultPatience,
	})
}

// Min takes the smaller of each field. A field that is set wins over one that is not.
func (b Budget) Min(other Budget) Budget {
	b, other = b.Or(other), other.Or(b)
	return Budget{
		Iterations: min(b.Iterations, other.Iterations),
		Calls:      min(b.Calls, other.Calls),
		Tokens:     min(b.Tokens, other.Tokens),
		Time:       min(b.Time, other.Time),
		Patience:   min(b.Patience, other.Patience),
	}
}

// UnmarshalYAML reads a budget as strictly as [Parse] does. Every error is a [Mistakes].
func (b *Budget) UnmarshalYAML(node *yaml.Node) error {
	var p parser
	*b = p.budget(node).Or(*b)
	return p.err()
}

// UnmarshalJSON reads a budget as strictly as [Parse] does. Every error is a [Mistakes].
func (b *Budget) UnmarshalJSON(data []byte) error {
	var p parser
	if root := p.tree(data); root != nil {
		return b.UnmarshalYAML(root)
	}
	return p.err()
}

// MarshalJSON writes the fields that are set, under the keys of an objective file.
func (b Budget) MarshalJSON() ([]byte, error) { return json.Marshal(b.document()) }

type budgetDocument struct {
	Iterations int    `json:"iterations,omitempty" yaml:"iterations,omitempty"`
	Calls      int    `json:"calls,omitempty"      yaml:"calls,omitempty"`
	Tokens     int    `json:"tokens,omitempty"     yaml:"tokens,omitempty"`
	Time       string `json:"time,omitempty"       yaml:"time,omitempty"`
	Patience   int    `json:"patience,omitempty"   yaml:"patience,omitempty"`
}

func (b Budget) document() budgetDocument {
	return budgetDocument{b.Iterations, b.Calls, b.Tokens, formatDuration(b.Time), b.Patience}
}

// formatDuration gives "20m" for 20m0s, and "" for zero.
func formatDuration(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d%time.Hour == 0:
		return strings.TrimSuffix(d.String(), "0m0s")
	case d%time.Minute == 0:
		return strings.TrimSuffix(d.String(), "0s")
	}
	return d.String()
}

func (p *parser) budget(node *yaml.Node) Budget {
	var b Budget
	if node.Kind != yaml.MappingNode {
		if !isNull(node) {
			p.report(node, `"budget" is a mapping, such as {iterations: 5, time: 20m}`)
		}
		return b
	}
	counts := map[string]*int{"iterations": &b.Iterations, "calls": &b.Calls, "tokens": &b.Tokens, "patience": &b.Patience}
	for _, f := range p.fields(node, budgetKeys) {
		switch {
		case isNull(f.value):
		case f.name == "time":
			b.Time = p.duration(f)
		default:
			*counts[f.name] = p.count(f, math.MaxInt32)
		}
	}
	return b
}
