package objectives

import "fmt"

var measureSyntax = kindSyntax{
	kind:    Measure,
	keys:    []string{"run", "measure", "at_most", "at_least", "noise", "expect", "report", "timeout", "repeat", "hidden"},
	timeout: defaultTimeout,
	read: func(p *parser, f field, c *Criterion) {
		switch f.name {
		case "measure":
			c.Pattern = p.pattern(f)
		case "at_most", "at_least":
			c.Limit, c.AtLeast = p.amount(f), f.name == "at_least"
		case "noise":
			c.Noise = p.amount(f)
		}
	},
	write: func(c Criterion, d *criterionDocument) {
		d.Measure = c.Pattern.String()
		if c.AtLeast {
			d.AtLeast = c.Limit.document()
		} else {
			d.AtMost = c.Limit.document()
		}
		if c.Noise != (Amount{}) {
			d.Noise = c.Noise.document()
		}
	},
	lacks: func(given map[string]bool) string {
		if given["at_most"] == given["at_least"] {
			return `"measure" needs one limit; give either "at_most" or "at_least"`
		}
		return ""
	},
	label: func(c Criterion) string {
		side, unit := "most", ""
		if c.AtLeast {
			side = "least"
		}
		if c.Limit.Percent {
			unit = "% of the start"
		}
		return fmt.Sprintf("%s measures at %s %v%s", c.code(), side, c.Limit.Number, unit)
	},
	demand: func(c Criterion) string {
		if c.AtLeast {
			return fmt.Sprintf("`%s` reports a high enough /%s/", c.Text, c.Pattern)
		}
		return fmt.Sprintf("`%s` reports a low enough /%s/", c.Text, c.Pattern)
	},
}
