package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"goal-lsp/internal/batch"
	"goal-lsp/internal/words"
)

// The edges of the data area of a batch's plot, in the coordinates of the page's SVG.
const (
	fallLeft, fallRight = 56.0, 810.0
	fallTop, fallBottom = 14.0, 214.0
)

// A fall is the findings that are left, by time, laid out for drawing.
type fall struct {
	// Line is a path that steps down as the run of each fixed file ends, and Area is the shape under it.
	Line, Area   string
	Ticks, Times []tick
	// End is the level at which the line ends.
	End tick
}

// Fall plots only the results that were taken, so the line ends at what is really left.
func (p batchPage) Fall() fall {
	fixed := slices.DeleteFunc(slices.Clone(p.Batch.Files), func(f batch.File) bool { return !f.Fixed })
	slices.SortFunc(fixed, func(a, b batch.File) int { return cmp.Compare(a.EndedMS, b.EndedMS) })
	left, lasted := p.Findings().All, max(1, p.Batch.DurationMS)
	most := max(1, left)
	x := func(ms int64) float64 {
		return math.Round(fallLeft + float64(min(ms, lasted))/float64(lasted)*(fallRight-fallLeft))
	}
	y := func(findings int) float64 {
		return math.Round(fallBottom - float64(findings)/float64(most)*(fallBottom-fallTop))
	}

	var line strings.Builder
	fmt.Fprintf(&line, "M%g %g", fallLeft, y(left))
	for i, f := range fixed {
		// Files that end within one unit of the drawing make one step.
		if left -= f.Findings; i+1 == len(fixed) || x(fixed[i+1].EndedMS) > x(f.EndedMS) {
			fmt.Fprintf(&line, "H%gV%g", x(f.EndedMS), y(left))
		}
	}
	fmt.Fprintf(&line, "H%g", fallRight)

	plot := fall{Line: line.String(), Area: fmt.Sprintf("%sV%gH%gZ", &line, fallBottom, fallLeft), End: tick{y(left), words.Number(left) + " left"}}
	for _, findings := range slices.Compact([]int{0, most / 2, most}) {
		plot.Ticks = append(plot.Ticks, tick{y(findings), words.Number(findings)})
	}
	for quarter := range int64(5) {
		plot.Times = append(plot.Times, tick{x(lasted * quarter / 4), milliseconds(lasted * quarter / 4)})
	}
	plot.Times = slices.CompactFunc(plot.Times, func(a, b tick) bool { return a.Label == b.Label })
	return plot
}
