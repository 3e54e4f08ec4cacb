package check

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"goal-lsp/objectives"
)

// measureKind is met when the median of the numbers that its command prints is within a limit.
var measureKind = kind{
	read: func(c objectives.Criterion, next func() (execution, error)) (r objectives.Result, err error) {
		var values []float64
		for range max(1, c.Repeat) {
			e, err := next()
			if err != nil {
				return r, err
			}
			if r = e.result(c); r.Verdict != objectives.Met {
				return r, nil
			}
			value, unreadable := reading(c, e.matches[c.Pattern.String()])
			if unreadable != nil {
				r.Verdict, r.Reason = objectives.Unknown, unreadable.Error()
				return r, nil
			}
			values = append(values, value)
		}
		r.Value = new(median(values))
		return r, nil
	},
	against:  limit,
	explains: mentionedFiles,
}

// reading finds a measure's number: the first group, or else the whole, of the pattern's only match.
func reading(c objectives.Criterion, matches *matcher) (float64, error) {
	switch count := matches.found(); count {
	case 1:
	case enoughMatches:
		return 0, fmt.Errorf("/%s/ matches the output %d times or more, and must match once", c.Pattern, count)
	default:
		return 0, fmt.Errorf("/%s/ matches the output %d times, and must match once", c.Pattern, count)
	}
	number := matches.first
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

// limit holds a measured value to its limit. A share refers to the value of start.
func limit(c objectives.Criterion, r objectives.Result, start *objectives.Result) objectives.Result {
	if r.Value == nil {
		return r
	}
	bound := c.Limit.Number
	if c.Limit.Percent {
		if start == nil {
			r.Verdict, r.Reason = objectives.Skipped, fmt.Sprintf("measured %s; a share needs a starting value, from a run or --since", number(*r.Value))
			return r
		}
		if start.Value == nil {
			r.Verdict, r.Reason = objectives.Unknown, "the starting text could not be measured, so there is nothing to take a share of"
			return r
		}
		bound = c.Limit.Of(*start.Value)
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
