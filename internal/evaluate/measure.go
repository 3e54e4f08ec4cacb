package evaluate

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"goal-lsp/objectives"
)

// reading finds a measure's number: the first group, or else the whole, of the pattern's only match.
func reading(c objectives.Criterion, output string) (float64, error) {
	matches := c.Pattern.Regexp().FindAllStringSubmatch(output, -1)
	if len(matches) != 1 {
		return 0, fmt.Errorf("/%s/ matches the output %d times, and must match once", c.Pattern, len(matches))
	}
	number := matches[0][min(1, len(matches[0])-1)]
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("/%s/ found %q, which is not a number", c.Pattern, number)
	}
	return value, nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[(len(values)-1)/2]/2 + values[len(values)/2]/2
}

// noStart, which is empty and not nil, says that there is no starting text.
var noStart = []objectives.Result{}

// limit holds a measured value to its limit. A share refers to the value in start, or to this one when start is nil.
func limit(c objectives.Criterion, r objectives.Result, start []objectives.Result) objectives.Result {
	if r.Value == nil {
		return r
	}
	starting := r.Value
	if start != nil {
		starting = nil
		if i := slices.IndexFunc(start, func(s objectives.Result) bool { return s.ID == c.ID }); i >= 0 {
			starting = start[i].Value
		}
	}
	bound := c.Limit.Number
	if c.Limit.Percent {
		if start != nil && len(start) == 0 {
			r.Verdict, r.Reason = objectives.Skipped, fmt.Sprintf("measured %s; a share needs a starting value, from a run or --since", number(*r.Value))
			return r
		}
		if starting == nil {
			r.Verdict, r.Reason = objectives.Unknown, "the starting text could not be measured, so there is nothing to take a share of"
			return r
		}
		bound = c.Limit.Of(*starting)
	}
	within, side := *r.Value <= bound, "most"
	if c.AtLeast {
		within, side = *r.Value >= bound, "least"
	}
	r.Reason = fmt.Sprintf("measured %s, wanted at %s %s", number(*r.Value), side, number(bound))
	// A share is rounded: 100% of 0.07 is not quite 0.07.
	if onBound := c.Limit.Percent && number(*r.Value) == number(bound); !within && !onBound {
		r.Verdict = objectives.Unmet
	}
	return r
}

// number prints twelve significant digits, which hides rounding and no real difference, with no exponent.
func number(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 12, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
