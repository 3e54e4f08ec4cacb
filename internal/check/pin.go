package check

import (
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"goal-lsp/internal/shadow"
	"goal-lsp/internal/tree"
)

// justNow is the age up to which a pin's own snapshot stands for the project as a mirror's filling finds it.
const justNow = time.Second

// A pin is what the sessions of a pinned engine share: one state, and mirrors of it.
type pin struct {
	*state
	// live is the engine that sees the project as the user has it.
	live  *Engine
	taken time.Time
	limit int

	mu sync.Mutex
	// mirrors are all that are filled, and idle those that nobody has borrowed. Filling counts the ones on their way.
	mirrors, idle []*pinnedMirror
	filling       int
	released      bool
	// news is closed and replaced whenever a waiting session might get a mirror.
	news chan struct{}
}

// A pinnedMirror is a mirror, and what it needs in order to show the pinned state. It belongs to its borrower.
type pinnedMirror struct {
	*shadow.Held
	// undo takes back what the user had done by the time that the mirror got a file. Lost lists the files for which it cannot.
	undo tree.Change
	lost []string
}

// Pin returns an engine whose sessions all see the project as it is now, whatever the user does later, and share that many mirrors
// at most. Such a session borrows a mirror only while a command runs, so any number may be open. release gives the mirrors back.
//
// An engine that is pinned already returns itself, with a release that does nothing.
func (e *Engine) Pin(ctx context.Context, mirrors int) (pinned *Engine, release func(), err error) {
	if e.pin != nil {
		return e, func() {}, nil
	}
	snapshot, edited, err := e.Snapshot(ctx)
	if err != nil {
		return nil, nil, err
	}
	p := &pin{live: e, taken: time.Now(), limit: max(1, mirrors), news: make(chan struct{})}
	pinned = &Engine{
		Root: e.Root, Shadow: e.Shadow.WithMirrors(mirrors), Goals: e.Goals, Catalog: e.Catalog, Secrets: e.Secrets, pin: p,
		Snapshot: func(context.Context) (tree.Snapshot, tree.Change, error) { return snapshot, edited, nil },
	}
	p.state = pinned.newState(snapshot, edited, p.copies)
	return pinned, p.release, nil
}

// borrow returns an idle mirror, or a new one if there may be more and a place is free, or else waits for one.
func (p *pin) borrow(ctx context.Context, sh *shadow.Shadow) (*pinnedMirror, error) {
	for noSpare := false; ctx.Err() == nil; {
		p.mu.Lock()
		count, news := len(p.mirrors)+p.filling, p.news
		switch {
		case p.released:
			p.mu.Unlock()
			return nil, errors.New("a check cannot run in a mirror that was given back")
		case len(p.idle) > 0:
			defer p.mu.Unlock()
			m := p.idle[len(p.idle)-1]
			p.idle = p.idle[:len(p.idle)-1]
			return m, nil
		// A spare waits for the first mirror, which might otherwise have to take the place that is left to others.
		case count == 0, len(p.mirrors) > 0 && count < p.limit && !noSpare:
			p.filling++
			p.mu.Unlock()
			m, err := p.fill(ctx, sh, count > 0)
			p.update(func() {
				if p.filling--; err == nil {
					p.mirrors = append(p.mirrors, m)
				}
			})
			if noSpare = errors.Is(err, shadow.ErrBusy); !noSpare {
				return m, err
			}
		default:
			p.mu.Unlock()
			select {
			case <-news:
			case <-ctx.Done():
			}
		}
	}
	return nil, ctx.Err()
}

func (p *pin) giveBack(m *pinnedMirror) {
	p.update(func() {
		if p.released {
			m.Close()
		} else {
			p.idle = append(p.idle, m)
		}
	})
}

// release leaves a borrowed mirror to be closed when it comes back.
func (p *pin) release() {
	var closing sync.WaitGroup
	p.update(func() {
		for _, m := range p.idle {
			closing.Go(m.Close)
		}
		p.idle, p.released = nil, true
	})
	closing.Wait()
}

func (p *pin) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.news)
	p.news = make(chan struct{})
}

// fill copies the project as it is by now. A file that has moved before or after may have been copied in either form.
func (p *pin) fill(ctx context.Context, sh *shadow.Shadow, spare bool) (_ *pinnedMirror, err error) {
	m := &pinnedMirror{Held: sh.Hold(p.edited)}
	defer func() {
		if err != nil {
			m.Close()
		}
	}()
	var before, after []string
	if err = m.Take(ctx, spare); err == nil && time.Since(p.taken) > justNow {
		before, err = p.moved(ctx)
	}
	if err == nil {
		err = m.Fill(ctx)
	}
	if err == nil {
		after, err = p.moved(ctx)
	}
	if err != nil {
		return nil, err
	}
	p.mend(m, slices.Concat(before, after))
	return m, nil
}

func (p *pin) moved(ctx context.Context) ([]string, error) {
	return p.live.unlikeOnDisk(ctx, p.snapshot, p.edited)
}

// mend has the mirror show those files as they were pinned, from its next command on.
func (p *pin) mend(m *pinnedMirror, files []string) {
	for _, file := range files {
		raw, known := p.texts.Raw(file)
		info, err := os.Lstat(filepath.Join(p.live.Root, file))
		// A text that is laid over a link would land on the link's target.
		isLink := err == nil && info.Mode()&os.ModeSymlink != 0
		canUndo := known && !isLink || !p.snapshot.Knows(file)
		if canUndo {
			if m.undo == nil {
				m.undo = tree.Change{}
			}
			m.undo[file] = tree.File{Content: raw, Deleted: !known}
		}
		if isLost := !canUndo || known && !p.texts.KeepsMark(file); isLost && !slices.Contains(m.lost, file) {
			m.lost = append(m.lost, file)
		}
	}
}

// run runs a command in a borrowed mirror.
func (p *pin) run(ctx context.Context, m *pinnedMirror, change tree.Change, command shadow.Command) (shadow.Outcome, error) {
	laid := change
	if len(m.undo) > 0 {
		laid = m.undo.Then(change)
	}
	outcome, err := m.Run(ctx, laid, command)
	p.mend(m, slices.DeleteFunc(slices.Clone(outcome.Drifted), func(file string) bool { return !p.snapshot.Has(file) }))
	for _, file := range m.lost {
		if _, covered := change[file]; !covered {
			outcome.Drifted = append(outcome.Drifted, file)
		}
	}
	return outcome, err
}

func (p *pin) copies(file string) iter.Seq[string] {
	p.mu.Lock()
	mirrors := slices.Clone(p.mirrors)
	p.mu.Unlock()
	return func(yield func(string) bool) {
		for _, m := range mirrors {
			for place := range m.Copies(file) {
				if !yield(place) {
					return
				}
			}
		}
	}
}
