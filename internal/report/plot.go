package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/objectives"
)

// The edges of a plot's data area, in the coordinates of the page's SVG.
const (
	plotLeft, plotRight = 70.0, 420.0
	plotTop, plotBottom = 14.0, 124.0
	// plotLabels is how many iteration numbers fit under a plot.
	plotLabels = 16
)

// A plot is one quantity by iteration, laid out for drawing.
type plot struct {
	Title  string
	Points []point
	// Best is the path of the best text's value, which steps at each kept candidate.
	Best         string
	Ticks, Steps []tick
}

type point struct {
	N          int
	X, Y       float64
	Fate, Says string
	// Unchecked candidates have no value, and are marked under the axis.
	Unchecked bool
}

type tick struct {
	At    float64
	Label string
}

// plots draws the criteria met, then each measure and each score.
func plots(story runner.Story) []plot {
	iterations, most := steps(story.Report), 1
	met := make([]*float64, len(iterations))
	for n, it := range iterations {
		if count, total := agent.Tally(it.Criteria); total > 0 {
			met[n], most = new(float64(count)), max(most, total)
		}
	}
	all := []plot{layOut("Criteria met", iterations, met, 0, float64(most))}
	w := wording(story.Objectives)
	for _, r := range rows(story) {
		values, low, high := make([]*float64, len(iterations)), 0.0, 0.0
		for n, result := range r.Results {
			if values[n] = result.Value; result.Score > 0 {
				values[n], high = new(float64(result.Score)), 5
			}
			if values[n] != nil {
				low, high = min(low, *values[n]), max(high, *values[n])
			}
		}
		if slices.ContainsFunc(values, func(v *float64) bool { return v != nil }) {
			all = append(all, layOut(w.heading(r.ID)+direction(w.criterion(r.ID)), iterations, values, low, high))
		}
	}
	return all
}

func direction(c objectives.Criterion) string {
	if c.Kind == objectives.Measure && !c.AtLeast {
		return ", lower is better"
	}
	return ", higher is better"
}

func layOut(title string, iterations []agent.Iteration, values []*float64, low, high float64) plot {
	if high == low {
		high++
	}
	y := func(value float64) float64 {
		return math.Round(plotBottom - (value-low)/(high-low)*(plotBottom-plotTop))
	}
	p := plot{Title: title, Ticks: []tick{{y(low), number(low)}, {y(high), number(high)}}}
	var best strings.Builder
	for n, it := range iterations {
		x := math.Round(plotLeft + (float64(n)+0.5)/float64(len(iterations))*(plotRight-plotLeft))
		if n%(1+len(iterations)/plotLabels) == 0 {
			p.Steps = append(p.Steps, tick{x, fmt.Sprint(n)})
		}
		if values[n] == nil {
			p.Points = append(p.Points, point{N: n, X: x, Fate: fate(it), Says: "no value", Unchecked: true})
			continue
		}
		at := point{N: n, X: x, Y: y(*values[n]), Fate: fate(it), Says: number(*values[n])}
		p.Points = append(p.Points, at)
		switch {
		case it.Decision != agent.Kept:
		case best.Len() == 0:
			fmt.Fprintf(&best, "M%g %g", at.X, at.Y)
		default:
			fmt.Fprintf(&best, "H%gV%g", at.X, at.Y)
		}
	}
	if best.Len() > 0 {
		p.Best = fmt.Sprintf("%sH%g", &best, plotRight)
	}
	return p
}
