package shadow

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/shadow/mirror"
	"goal-lsp/internal/tree"
)

// PromptVariable names, in a guest's environment, the file that holds its prompt.
const PromptVariable = "GOAL_PROMPT"

const promptFile = "prompt.md"

// A Guest is a coding agent's command. Unlike a check it has the network, the user's keys and its login.
type Guest struct {
	Script string // for sh -c, at the root
	// Unnested, if set, replaces Script where the guest is confined and the system lets it start no sandbox of its own.
	Unnested string
	Env      []string // extra NAME=value pairs
	Prompt   string   // its stdin, and the file that [PromptVariable] names
	// Stdout and Stderr each get whole lines, as [Command.Output] does, on a goroutine of their own.
	Stdout, Stderr io.Writer
	// Starting is called once its copy is ready, and Exited once it is gone.
	Starting, Exited func()
	// Own names the files and folders that it needs in order to start. Those in the project are in its copy.
	Own []string
	// Writable names the files and folders outside the project that it may write, and Hidden those that it may not read.
	// Both hold only under confinement.
	Writable, Hidden []string
	// Copy is what it works on. If that is nil, it runs in an empty folder that it cannot write.
	Copy *Copy
}

// A Copy is the part of the project that a guest may see and change.
type Copy struct {
	// Holds says whether a file or folder of the project is in the copy. It is called concurrently.
	Holds func(rel string) bool
	// Base is laid over those files.
	Base tree.Change
	// Collect is called after the guest has exited, with the copy's folder. Rewritten lists the files that it changed or
	// removed, and added lists what is new there, of any type. A new folder stands for all that it holds.
	Collect func(dir string, rewritten, added []string)
}

// Host runs a guest until it exits or ctx ends, and sets the outcome's ExitCode and Escaped.
//
// Guests have mirrors of their own. So nothing that one leaves can sway a check, and the holder of a check's mirror
// may wait for a guest's: no guest waits for anything.
func (s *Shadow) Host(ctx context.Context, g Guest) (Outcome, error) {
	own, base := s.ownParts(g.Own), tree.Change(nil)
	host := *s
	host.opts.Network, host.purpose, host.holds = true, "asking", own
	if g.Copy != nil {
		host.purpose, base = "editing", g.Copy.Base
		host.holds = func(rel string) bool { return own(rel) || g.Copy.Holds(rel) }
	}
	held := host.Hold(base)
	defer held.Close()
	outcome, err := held.host(ctx, g)
	if err != nil {
		return Outcome{}, cmp.Or(ctx.Err(), err)
	}
	return outcome, nil
}

// ownParts returns a test for what lies on the way to one of the named places in the project, or inside it.
func (s *Shadow) ownParts(names []string) func(rel string) bool {
	var parts []string
	root := mirror.Resolve(s.root)
	for _, name := range names {
		if rel, inside := mirror.Within(root, name); inside && rel != "." {
			parts = append(parts, rel+"/")
		}
	}
	return func(rel string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(part, rel+"/") || strings.HasPrefix(rel, part) })
	}
}

func (h *Held) host(ctx context.Context, g Guest) (Outcome, error) {
	if _, err := h.reset(ctx, nil, nil); err != nil {
		return Outcome{}, err
	}
	if g.Copy != nil {
		h.mirror.StartRepository(ctx)
	}
	escaped, err := h.watch(ctx)
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := h.executeGuest(ctx, g)
	if err != nil {
		return Outcome{}, err
	}
	if outcome.Escaped, err = escaped(); err != nil || g.Copy == nil {
		return outcome, err
	}
	rewritten, _, err := h.mirror.Inspect(ctx, nil)
	if err == nil {
		g.Copy.Collect(h.mirror.Dir, rewritten, h.mirror.Added())
	}
	return outcome, err
}

func (h *Held) executeGuest(ctx context.Context, g Guest) (Outcome, error) {
	if err := os.WriteFile(filepath.Join(h.mirror.Side, promptFile), []byte(g.Prompt), 0o600); err != nil {
		return Outcome{}, err
	}
	reach := access{network: true, nests: true, readOnly: g.Copy == nil, visible: g.Own, writable: g.Writable, hidden: g.Hidden}
	if store := h.mirror.GitFolder(); store != "" {
		reach.hidden = append(slices.Clip(reach.hidden), store)
	}
	if g.Unnested != "" && h.config.Mounted && !canNest() {
		g.Script = g.Unnested
	}
	p, side, paths, err := h.prepare(Command{Script: g.Script}, guestEnvironment(g.Env), reach)
	if err != nil {
		return Outcome{}, err
	}
	secrets := Secrets(h.shadow.opts.Secrets)
	var complaints excerpt
	stdout, stderr := newCleaner(&excerpt{}, g.Stdout, secrets, paths), newCleaner(&complaints, g.Stderr, secrets, paths)
	p.env = append(p.env, PromptVariable+"="+filepath.Join(side, promptFile))
	p.timeout, p.input, p.errors = math.MaxInt64, strings.NewReader(g.Prompt), stderr
	g.Starting()
	defer g.Exited()
	outcome, err := p.run(ctx, stdout)
	if err = cmp.Or(err, stdout.flush(), stderr.flush()); err != nil {
		return Outcome{}, err
	}
	if said := complaints.text(); h.config.Mounted && outcome.ExitCode == 1 && strings.HasPrefix(said, "bwrap: ") {
		return Outcome{}, fmt.Errorf("the agent could not be confined (%s); set `checks.confine: false` to run it unconfined", firstLine(said))
	}
	return outcome, nil
}
