package source

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	heading   = lazyregexp.New(`^ {0,3}(#{1,6})[ \t]+(.*?)[ \t#]*$`)
	underline = lazyregexp.New(`^ {0,3}(?:={2,}|-{2,})\s*$`)

	yamlKey     = lazyregexp.New(`^(\s*(?:- +)*)(?:"([^"]*)"|'([^']*)'|([^\s"'#\[{-][^#]*?|-[^\s#]+?))\s*:(?:\s|$)`)
	blockScalar = lazyregexp.New(`[:-]\s+[|>][-+\d]*\s*$`)

	table      = lazyregexp.New(`^\[+\s*([^\[\]]+?)\s*\]+\s*(?:$|[#;])`)
	headerWord = lazyregexp.New(`[\pL\d_][\pL\d_.-]*`)
)

func (o *outliner) readHeadings(lines []Line) {
	inFrontMatter := len(lines) > 0 && lines[0].Raw == "---"
	for i, l := range lines {
		level, name := 0, ""
		switch m := heading.FindStringSubmatch(l.Raw); {
		case inFrontMatter:
			inFrontMatter = i == 0 || l.Raw != "---"
		case !l.IsStatement():
		case m != nil:
			level, name = len(m[1]), m[2]
		case i+1 < len(lines) && (i == 0 || !lines[i-1].HasText()) && underline.MatchString(lines[i+1].Code):
			if level, name = 1, l.Raw; strings.Contains(lines[i+1].Code, "-") {
				level = 2
			}
		}
		if name != "" {
			o.closeFrom(level)
			o.begin(strings.Join(strings.Fields(name), " "), Section, level, l.Number, l.Number)
		}
		if l.HasText() {
			o.last = l.Number
		}
	}
}

// readYAML gives the items of a list no number, since one more item would rename all that follow.
func (o *outliner) readYAML(lines []Line) {
	scalarLevel := -1 // the level of the key whose block of text is being read
	for _, l := range lines {
		level := len(l.Indent())
		if l.HasText() && scalarLevel >= 0 && level > scalarLevel {
			o.last = l.Number
			continue
		}
		if !l.HasCode() {
			continue
		}
		if strings.HasPrefix(l.Raw[level:], "- ") {
			o.closeFrom(level + 1) // A list may be indented no more than its key.
		} else {
			o.closeFrom(level)
		}
		if m := yamlKey.FindStringSubmatch(l.Raw); m != nil {
			level = len(m[1])
			o.begin(m[2]+m[3]+m[4], Section, level, l.Number, l.Number)
		}
		if scalarLevel = -1; blockScalar.MatchString(l.Code) {
			scalarLevel = level
		}
		o.last = l.Number
	}
}

func (o *outliner) readJSON(lines []Line) {
	depth, key := 0, ""
	for _, l := range lines {
		for at := 0; at < len(l.Code); at++ {
			switch l.Code[at] {
			case ' ', '\t':
				continue
			case '"':
				end := len(l.Code) - len(strings.TrimLeft(l.Code[at:], `"`))
				key, at = strings.Trim(l.Raw[at:end], `"'`), end-1
			case ':':
				o.begin(key, Section, depth, l.Number, l.Number)
			case '{', '[':
				depth++
			case ',':
				o.closeFrom(depth)
			case '}', ']':
				o.closeFrom(depth)
				depth = max(depth-1, 0)
			}
			o.last = l.Number
		}
	}
}

// readIndented takes each [table], and each line with deeper ones below it, for a declaration named by its first words.
func (o *outliner) readIndented(lines []Line) {
	var previous Line
	for _, l := range lines {
		if !l.HasCode() {
			continue
		}
		level := len(l.Indent()) + 1 // Level 0 is for tables.
		switch m := table.FindStringSubmatch(l.Raw); {
		case l.Continued:
		case m != nil:
			o.closeFrom(0)
			o.begin(m[1], Section, 0, l.Number, l.Number)
			previous = Line{}
		case closesBlock.MatchString(l.Code):
			o.closeFrom(level + 1)
		default:
			if above := len(previous.Indent()) + 1; level > above {
				head := previous.Raw[:strings.IndexAny(previous.Code+"(", "({=")]
				if words := headerWord.FindAllString(head, 4); words != nil {
					o.begin(strings.Join(words, " "), Section, above, previous.Number, previous.Number)
				}
			}
			o.closeFrom(level)
			previous = l
		}
		o.last = l.Number
	}
}
