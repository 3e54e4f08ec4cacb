package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A peer's score is clear when it is under weak or over strong. goal-lsp's should then lie on the same side of the bar.
const weak, bar, strong = 65, 80, 95

// A pair is the two scores of one file.
type pair struct {
	peer, length string
	ours, theirs score
}

func (s score) String() string {
	return fmt.Sprintf("%d of %d (%d%%)", s.Caught, s.Caught+s.Survived, int(s.percent()))
}

func summary(all []pair) string {
	var b strings.Builder
	b.WriteString("| Files | Same side of 80% | CPU time, ours to theirs | Our faults that build |\n|---|---|---|---|\n")
	for _, group := range []string{"gremlins", "mutmut", "short", "long"} {
		if own := slices.DeleteFunc(slices.Clone(all), func(p pair) bool { return p.peer != group && p.length != group }); len(own) > 0 {
			b.WriteString(row(group, own))
		}
	}
	return b.String() + row("All", all)
}

func row(name string, pairs []pair) string {
	var clearCut, agreed, built, planted int
	var ours, theirs time.Duration
	for _, p := range pairs {
		if share := p.theirs.percent(); share < weak || share > strong {
			clearCut++
			if (share >= bar) == (p.ours.percent() >= bar) {
				agreed++
			}
		}
		built, planted = built+p.ours.Caught+p.ours.Survived, planted+p.ours.Caught+p.ours.Survived+p.ours.Unbuilt
		ours, theirs = ours+p.ours.CPU, theirs+p.theirs.CPU
	}
	return fmt.Sprintf("| %s | %d of %d | %.0f s to %.0f s: %.2f | %d of %d (%d%%) |\n",
		name, agreed, clearCut, ours.Seconds(), theirs.Seconds(), ours.Seconds()/theirs.Seconds(), built, planted, 100*built/max(planted, 1))
}
