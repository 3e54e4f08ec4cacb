package reply

import (
	"cmp"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/text"
)

var (
	markdownLanguages = []string{"markdown", "md", "mdx", "gfm", "rmd"}
	shellLanguages    = []string{"sh", "bash", "zsh", "shell", "shell-session", "console", "terminal", "powershell", "cmd"}
	outputLanguages   = []string{"text", "txt", "plain", "plaintext", "output", "log"}
)

// A block is a fenced block of a reply.
type block struct {
	fence
	body  []string
	after []string // the rest of the reply
}

func (b block) isMarkdown() bool { return slices.Contains(markdownLanguages, b.language) }
func (b block) isSample() bool {
	return slices.Contains(shellLanguages, b.language) || slices.Contains(outputLanguages, b.language)
}

// content is the body, less the indent that it shares with its fence.
func (b block) content() string {
	var out strings.Builder
	for _, line := range b.body {
		line, indented := strings.CutPrefix(line, b.indent)
		if !indented && !isBlank(line) {
			return strings.Join(b.body, "")
		}
		out.WriteString(line)
	}
	return out.String()
}

// mayNest reports whether the file that b holds can have fences like b's own.
func (b block) mayNest(current []string) bool {
	return b.isMarkdown() && b.run == "```" || slices.ContainsFunc(current, func(line string) bool {
		_, ok := b.rival(line)
		return ok
	})
}

// wholeFile returns the content of the one block that holds the file.
func wholeFile(reply []string, path, current string) (string, error) {
	own := text.Lines(current)
	blocks, closed := splitBlocks(reply)
	if whole, ok := firstToLast(reply, own); ok {
		blocks, closed = []block{whole}, true
	}
	switch {
	case !closed:
		return "", refuse(screenTruncation, "a code fence is never closed; send the whole file and close its fence")
	case len(blocks) == 0:
		return "", refuse(screenFormat, "the reply has no fenced block; send the whole file in one")
	}
	file, ok := pickFile(distinct(blocks, current), lineSet(current))
	if !ok {
		return "", refuse(screenFormat, "the reply has %d code blocks; send only the file, in one block fenced with %s",
			len(blocks), text.Fence(strings.Join(reply, "")))
	}

	content, err := withoutLineNumbers(withoutPath(file.content(), path, current), current)
	if err != nil {
		return "", err
	}
	first := strings.TrimSpace(text.Clean(content))
	switch {
	case first == "":
		return "", refuse(screenTruncation, "the fenced block is empty; send the whole file in it")
	case file.mayNest(own) && strays(lineSet(strings.Join(file.after, "")), lineSet(content), lineSet(current)):
		return "", refuse(screenTruncation, "the block ends at one of the file's own fences; fence the whole file with %s", text.Fence(current))
	case strings.HasPrefix(first, searchMarker) && !strings.HasPrefix(strings.TrimSpace(current), searchMarker):
		return "", refuse(screenFormat, "search/replace blocks cannot be used on this file; send the whole file")
	case (file.language == "diff" || file.language == "patch") && !strings.Contains(current, "\n@@ "):
		return "", refuse(screenFormat, "the reply is a diff; send the whole file")
	}
	return keepMargins(content, current), nil
}

// keepMargins gives back the blank lines at the head and the foot of current, which models drop without meaning to.
// A reply that changes nothing else is taken to mean it.
func keepMargins(content, current string) string {
	margins := func(s string) (head, body, foot string) {
		rest := strings.TrimLeft(s, "\n")
		body = strings.TrimRight(rest, "\n")
		return s[:len(s)-len(rest)], body, rest[len(body):]
	}
	oldHead, oldBody, oldFoot := margins(current)
	head, body, foot := margins(content)
	if body == oldBody || isBlank(oldBody) {
		return content
	}
	if foot == "\n" {
		foot = cmp.Or(oldFoot, foot)
	}
	return cmp.Or(head, oldHead) + body + foot
}

// firstToLast reads everything from the first fence to the last as one block,
// if the fences between them can be the file's own.
func firstToLast(reply, current []string) (block, bool) {
	var b block
	first, last := -1, -1
	for i, line := range reply {
		if first < 0 {
			if f, ok := parseFence(line); ok {
				b.fence, first = f, i
			}
		} else if f, ok := b.rival(line); ok && f.language == "" {
			last = i
		}
	}
	if last < 0 {
		return block{}, false
	}
	b.body, b.after = reply[first+1:last], reply[last+1:]
	paired := balanced(b.body, b.fence) || !balanced(current, b.fence)
	return b, b.mayNest(current) && paired && balanced(b.after, b.fence)
}

// splitBlocks also reports whether every block was closed. If not, the last one runs to the end of the reply.
func splitBlocks(reply []string) (blocks []block, closed bool) {
	for at := 0; at < len(reply); at++ {
		if open, ok := parseFence(reply[at]); ok {
			end := closingFence(reply, at, open)
			if end == len(reply) {
				return append(blocks, block{fence: open, body: reply[at+1:]}), false
			}
			blocks, at = append(blocks, block{open, reply[at+1 : end], reply[end+1:]}), end
		}
	}
	return blocks, true
}

// closingFence returns the line that closes the block which opens at start, or len(reply). A fence that names a
// language inside the block starts a nested one.
func closingFence(reply []string, start int, open fence) int {
	depth := 1
	for at := start + 1; at < len(reply); at++ {
		switch f, ok := open.rival(reply[at]); {
		case ok && f.language != "":
			depth++
		case ok:
			if depth--; depth == 0 {
				return at
			}
		}
	}
	return len(reply)
}

// gapMarker matches the line that stands for what an excerpt leaves out.
var gapMarker = lazyregexp.New(`(?m)^[ \t]*\[lines? \d+[^\n]*not shown[^\n]*$`)

// copiedGap returns a gap marker that payload has and current has not, or "".
func copiedGap(payload, current string) string {
	if !strings.Contains(payload, "not shown") {
		return ""
	}
	own := lineSet(current)
	for _, gap := range gapMarker.FindAllString(payload, -1) {
		if gap = strings.TrimSpace(gap); !own[gap] {
			return text.OneLine(gap, 60)
		}
	}
	return ""
}

// distinct drops the blocks that only quote the current text or an earlier block, as in "this becomes that".
func distinct(blocks []block, current string) []block {
	seen := map[string]bool{strings.TrimSpace(current): true}
	fresh := slices.DeleteFunc(slices.Clone(blocks), func(b block) bool {
		content := strings.TrimSpace(text.Clean(b.content()))
		repeated := seen[content]
		seen[content] = true
		return repeated
	})
	own := lineSet(current)
	if !slices.ContainsFunc(fresh, func(b block) bool { return resembles(lineSet(b.content()), own) }) {
		return blocks
	}
	return fresh
}

func shared(lines, current map[string]bool) (count int) {
	for line := range lines {
		if current[line] {
			count++
		}
	}
	return count
}

func resembles(lines, current map[string]bool) bool {
	count := shared(lines, current)
	return count > 0 && 2*count >= len(current)
}

// pickFile finds the block that is evidently the file: the one most like the current text, where all others are
// commands, sample output or, beside a block that resembles the file, code that has none of the file's lines.
func pickFile(blocks []block, current map[string]bool) (block, bool) {
	if len(blocks) == 1 {
		return blocks[0], true
	}
	sets, known := make([]map[string]bool, len(blocks)), make([]int, len(blocks))
	best := 0
	for i, b := range blocks {
		sets[i] = lineSet(b.content())
		known[i] = shared(sets[i], current)
		if known[i] > known[best] || known[i] == known[best] && blocks[best].isSample() {
			best = i
		}
	}
	file, evident := blocks[best], resembles(sets[best], current)
	isCode := file.language != "" && !file.isMarkdown() && !file.isSample()
	for i, b := range blocks {
		// Beside prose or a bare fence, a bare block may be the rest of the file.
		aside := b.isSample() || isCode && (b.language == "" || evident && known[i] == 0)
		if i != best && (!aside || resembles(sets[i], current) || strays(sets[i], sets[best], current)) {
			return block{}, false
		}
	}
	return file, evident || !file.isSample() && file.language != ""
}

// strays reports whether a line of current is outside the file's block but not in it.
func strays(outside, file, current map[string]bool) bool {
	for line := range outside {
		if _, isFence := parseFence(line); current[line] && !file[line] && !isFence {
			return true
		}
	}
	return false
}
