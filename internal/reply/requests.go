package reply

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/text"
)

// A Request asks to see a file, or the lines of the project that match a regular expression.
type Request struct {
	// Read is a path. First and Last count lines from 1, and are 0 for the whole file.
	Read        string
	First, Last int
	Find        string
}

const (
	verbFind   = "FIND"
	verbDelete = "DELETE"
)

// An order is one READ, FIND or DELETE, as it was written.
type order struct{ verb, argument string }

var (
	orderStart = lazyregexp.New("(?:^|\\s)(\\*\\*|`)?(READ|FIND|DELETE)(:\\*\\*|\\*\\*:|:)")
	lineRange  = lazyregexp.New(`^(.*?)(?::\s*L?|#L|,? \(?lines? )(\d+)(?:\s*(?:-|–|\.\.|:)\s*L?(\d+))?\)?$`)
)

// ordersIn returns the orders of a line that starts with one.
func ordersIn(line string) (orders []order) {
	line = labelLead.ReplaceAllString(strings.TrimSpace(line), "")
	starts := orderStart.FindAllStringSubmatchIndex(line, -1)
	if len(starts) == 0 || starts[0][0] > 0 {
		return nil
	}
	for i, m := range starts {
		end := len(line)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		argument := strings.TrimSpace(line[m[1]:end])
		if m[2] >= 0 && line[m[6]:m[7]] == ":" {
			argument = strings.TrimSuffix(argument, line[m[2]:m[3]])
		}
		orders = append(orders, order{line[m[4]:m[5]], argument})
	}
	return orders
}

// onlyOrders returns the orders of a fenced block that holds nothing else.
func onlyOrders(body []string) (orders []order) {
	for _, line := range body {
		found := ordersIn(line)
		if found == nil && !isBlank(line) {
			return nil
		}
		orders = append(orders, found...)
	}
	return orders
}

func parseRequests(orders []order) ([]Request, error) {
	var requests []Request
	for _, o := range orders {
		parse := parseRead
		if o.verb == verbFind {
			parse = parseFind
		}
		request, err := parse(o.argument)
		if err != nil {
			return nil, err
		}
		requests = append(requests, request)
	}
	seen := map[Request]bool{}
	return slices.DeleteFunc(requests, func(r Request) bool {
		repeated := seen[r]
		seen[r] = true
		return repeated
	}), nil
}

func parseFind(pattern string) (Request, error) {
	if last := len(pattern) - 1; last > 0 && pattern[0] == '`' && pattern[last] == '`' {
		pattern = pattern[1:last]
	}
	if pattern == "" {
		return Request{}, refuse(screenFormat, "FIND: has nothing to look for; write a regular expression after it")
	}
	if _, err := regexp.Compile(pattern); err != nil {
		return Request{}, refuse(screenFormat, `FIND: %s cannot be read (%s); write a regular expression, with \ before a literal bracket`,
			text.OneLine(pattern, 80), text.OneLine(strings.TrimPrefix(err.Error(), "error parsing regexp: "), 120))
	}
	return Request{Find: pattern}, nil
}

func parseRead(argument string) (Request, error) {
	malformed := refuse(screenFormat, "%q cannot be read; write READ: path, or READ: path:40-90 with lines counted from 1",
		text.OneLine("READ: "+argument, 80))
	if len(argument) > longestLabel {
		return Request{}, malformed
	}
	var r Request
	name := strings.Trim(strings.TrimRight(argument, ",;"), "`")
	if !lineRange.MatchString(name) {
		name, _ = unwrap(strings.TrimRight(argument, ",;"))
	}
	if m := lineRange.FindStringSubmatch(name); m != nil {
		// A number too large to read becomes the largest one, which is past the end of any file.
		r.First, _ = strconv.Atoi(m[2])
		if r.Last = r.First; m[3] != "" {
			r.Last, _ = strconv.Atoi(m[3])
		}
		if r.First < 1 || r.Last < r.First {
			return Request{}, malformed
		}
		name, _ = unwrap(m[1])
		name = strings.Trim(name, "`")
	}
	if r.Read = cleanPath(name); r.Read == "" || strings.ContainsAny(r.Read, ":`") {
		return Request{}, malformed
	}
	return r, nil
}
