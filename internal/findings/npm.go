package findings

import (
	"cmp"
	"encoding/json"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	npmHeading = starting("> ", `(?:\S+@\S* )?([\w:.-]+)(?: [/.].*)?$`)
	npmRemark  = lazyregexp.New(`^(npm (error|ERR!|warn|WARN|notice)|error Command failed with exit code|info Visit https|yarn run v|Done in \d|.ELIFECYCLE.)`)
	npmCall    = lazyregexp.New(`^(?:npm|yarn|pnpm|bun)(?: +-\S+)*(?: +run(?:-script)?)?(?: +-\S+)* +([\w:.-]+)`)
	testRunner = lazyregexp.New(`\b(jest|vitest|mocha|node --test|pytest|tap|tape)\b`)
)

// npmScript reads the command lines that npm, pnpm and yarn echo, to tell whether a script's last part ran.
type npmScript struct {
	// heading is the script whose command line comes next.
	heading string
	echoed  bool
	// waiting lists the last parts of scripts that have not been seen to run.
	waiting []lastPart
}

type lastPart struct {
	command string
	// summaries is how many runners had ended when the script began, and testsBefore how many more come before this part.
	summaries, testsBefore int
}

func (n *npmScript) read(t *tally, l *line) bool {
	heading := n.heading
	n.heading = ""
	switch {
	case heading != "" && l.starts("> "):
		n.begin(t, heading, l.text[2:])
	case l.starts("$ ") && strings.Contains(t.command.Script, "yarn"):
		n.begin(t, "", l.text[2:])
	case l.starts("> "):
		if m := npmHeading.groups(l); m != nil {
			n.heading = m[1]
		}
		return n.heading != ""
	default:
		return (l.starts("npm ") || l.starts("error C") || l.starts("info V") || l.starts("yarn ") || l.starts("Done ") ||
			strings.Contains(l.text, "ELIFECYCLE")) && npmRemark.MatchString(l.text)
	}
	return true
}

func (n *npmScript) begin(t *tally, name, command string) {
	n.echoed, t.failFast = true, cmp.Or(t.failFast, failFastOption(command))
	if last := len(n.waiting) - 1; last >= 0 {
		if m := npmCall.FindStringSubmatch(n.waiting[last].command); m != nil && m[1] == name {
			n.waiting = n.waiting[:last]
		}
	}
	if main, isHook := strings.CutPrefix(name, "pre"); isHook && packageScript(t, main) != "" {
		n.wait(lastPart{command: "npm run " + main})
	}
	if end := strings.LastIndex(command, "&&"); end >= 0 && (!strings.HasPrefix(command, "cd ") || strings.Count(command, "&&") > 1) {
		n.wait(lastPart{strings.TrimSpace(command[end+2:]), t.summaries, len(testRunner.FindAllString(command[:end], -1))})
	}
}

func (n *npmScript) wait(part lastPart) {
	if len(n.waiting) < maxStrays {
		n.waiting = append(n.waiting, part)
	}
}

func (n *npmScript) finish(t *tally) {
	// A silent npm and a modern yarn echo nothing.
	if m := npmCall.FindStringSubmatch(t.command.Script); m != nil && !n.echoed {
		n.begin(t, m[1], packageScript(t, m[1]))
		for i := range n.waiting {
			n.waiting[i].summaries = 0
		}
	}
	for _, part := range n.waiting {
		if !testRunner.MatchString(part.command) || t.summaries <= part.summaries+part.testsBefore {
			t.leaveOut("`" + clip(part.command, 80) + "` was not seen to run, since an earlier part of its script may have failed; make each part a criterion of its own")
		}
	}
}

// packageScript gives the command line of a script in the folder's package.json, or "".
func packageScript(t *tally, name string) string {
	var manifest struct{ Scripts map[string]string }
	if json.Unmarshal([]byte(strings.Join(readLines(t.command.Folder, "package.json"), "\n")), &manifest) != nil {
		return ""
	}
	return manifest.Scripts[name]
}
