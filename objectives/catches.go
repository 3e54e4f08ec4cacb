package objectives

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"goal-lsp/internal/lazyregexp"
)

var withLine = lazyregexp.New(`^(.+):([1-9]\d{0,8})$`)

var catchesSyntax = kindSyntax{
	kind: Catches,
	keys: []string{"run", "catches", "in", "report", "timeout", "hidden"},
	// The timeout is for all of the command's executions together.
	timeout: 10 * time.Minute,
	read: func(p *parser, f field, c *Criterion) {
		switch f.name {
		case "catches":
			mistakes := len(p.mistakes)
			share := p.amount(f)
			if len(p.mistakes) == mistakes && (!share.Percent || share.Number == 0 || share.Number > 100) {
				p.report(f.value, `"catches" takes a percentage above 0 and up to 100, such as 80%%`)
			}
			// The limit is on the value itself, and not a share of the start's.
			c.Limit, c.AtLeast = Amount{Number: share.Number}, true
		case "in":
			c.In = p.pathInRoot(f)
			if m := withLine.FindStringSubmatch(c.In); m != nil {
				c.In = m[1]
				c.InLine, _ = strconv.Atoi(m[2])
			}
		}
	},
	write: func(c Criterion, d *criterionDocument) {
		d.Catches, d.In = Amount{Number: c.Limit.Number, Percent: true}.document(), c.place()
	},
	label: func(c Criterion) string {
		return fmt.Sprintf("%s catches %v%% of planted faults", c.code(), c.Limit.Number)
	},
	demand: func(c Criterion) string {
		return fmt.Sprintf("`%s` passes, and fails for %v%% of the small faults that are planted in %s, one at a time; "+
			"add tests that tell the real code from the faulty", c.Text, c.Limit.Number, cmp.Or(c.place(), "the code under test"))
	},
}

// place is the value of `in`.
func (c Criterion) place() string {
	if c.InLine == 0 {
		return c.In
	}
	return fmt.Sprintf("%s:%d", c.In, c.InLine)
}
