package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/words"
)

// maxBlocks is how many stops in a row are blocked before the agent is let go.
const maxBlocks = 5

// An answered is a reply, with the states that it was for and the settings whose calls have had it.
type answered struct {
	States []string
	Reply  Reply
	To     []string
	At     time.Time
}

// stop decides whether the agent may stop.
func (s *session) stop(ctx context.Context) (Reply, error) {
	states, verdicts := make([]string, len(s.Projects)), make([]verdict, len(s.Projects))
	faults := make([]error, len(s.Projects))
	for i, p := range s.Projects {
		states[i], faults[i] = p.look(ctx)
	}
	if s.isEcho(states) {
		s.Last.To = append(s.Last.To, s.event.From)
		return s.Last.Reply, nil
	}
	blocks := false
	for i, p := range s.Projects {
		if faults[i] == nil && states[i] != "" {
			verdicts[i], faults[i] = p.verdictOn(ctx, states[i], s.depth)
		}
		if errors.Is(faults[i], ErrNotEvaluated) {
			return Reply{}, faults[i]
		}
		if faults[i] != nil {
			verdicts[i].Unchecked = append(verdicts[i].Unchecked, line(faults[i].Error()))
		}
		blocks = blocks || s.Blocks < maxBlocks && p.shouldBlock(verdicts[i], states[i])
	}
	// An agent that gave up on the call has not stopped, and hears no reply.
	if errors.Is(ctx.Err(), context.Canceled) {
		return Reply{}, errors.New("it was interrupted")
	}
	var reply Reply
	for i, p := range s.Projects {
		v, heading := verdicts[i], ""
		if len(s.Projects) > 1 {
			heading = "In " + p.Root + ":"
		}
		if blocks {
			reply.Block = paragraphs(reply.Block, headed(heading, v.forAgent(p.Questioned)))
			p.question(v)
		} else {
			reply.Message = paragraphs(reply.Message, headed(heading, v.forUser()))
			p.rest(v, states[i])
		}
		if err := s.record(p, v, blocks); err != nil && !blocks {
			reply.Message = paragraphs(reply.Message, "goal-lsp could not put its verdict in the history: "+line(err.Error()))
		}
	}
	if s.Blocks++; !blocks {
		s.Blocks = 0
	}
	s.Last = answered{states, reply, []string{s.event.From}, time.Now()}
	return reply, nil
}

// isEcho reports whether this call is for the stop that was answered last. An agent that reads two settings files calls twice.
func (s *session) isEcho(states []string) bool {
	return slices.Equal(states, s.Last.States) && (s.event.Received.Before(s.Last.At) || !slices.Contains(s.Last.To, s.event.From))
}

// shouldBlock reports whether a verdict has something unmet in a state that is not excused, or a new suspicion.
func (p *project) shouldBlock(v verdict, state string) bool {
	return len(v.Unmet) > 0 && !slices.Contains(p.Excused, state) ||
		slices.ContainsFunc(v.Suspect, func(s suspicion) bool { return !slices.Contains(p.Questioned, s.Subject) })
}

// question notes that the agent was sent back to work.
func (p *project) question(v verdict) {
	p.Working = true
	for _, s := range v.Suspect {
		p.Questioned = withNew(p.Questioned, s.Subject)
	}
}

// rest notes that the agent was let go. If its state is unknown, it still counts as working.
func (p *project) rest(v verdict, state string) {
	if p.question(v); state != "" {
		p.Rested, p.Working, p.Owes = state, false, !v.isClear()
	}
	if len(v.Unmet) > 0 {
		p.Excused = withNew(p.Excused, state)
	}
}

// record puts a verdict in the history, unless there was nothing to decide.
func (s *session) record(p *project, v verdict, blocked bool) error {
	if len(v.Files) == 0 && v.forUser() == "" {
		return nil
	}
	report := agent.NewReport("")
	report.StartedAt, report.DurationMS = s.event.Received.UTC().Truncate(time.Second), time.Since(s.event.Received).Milliseconds()
	report.Files = append(report.Files, v.Files...)
	if len(v.Files) > 0 {
		report.File = v.Files[0].File
	}
	for _, found := range [][]string{v.Unmet, v.Unchecked, v.remarks()} {
		report.Warnings = append(report.Warnings, firstFew(found)...)
	}
	switch {
	case blocked:
		report.Outcome, report.Reason = agent.Blocked, "the agent was sent back to work"
	case len(v.Unmet) > 0:
		report.Outcome, report.Reason = agent.Exhausted, fmt.Sprintf("the agent was let go with %s", words.Count(len(v.Unmet), "problem"))
	case len(v.Unchecked) > 0:
		report.Outcome, report.Reason = agent.Failed, "the agent was let go, and not everything was checked"
	case !v.Covered:
		report.Outcome, report.Reason = agent.Achieved, "no objective applies to the change"
	default:
		report.Outcome, report.Reason = agent.Achieved, "the change breaks no objective"
	}
	return s.runner.AddStop(p.Root, runner.Stop{Report: report, Session: s.event.Session})
}
