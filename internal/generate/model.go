package generate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/locate"
	"goal-lsp/internal/reply"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
)

const (
	// maxRounds is how often a model may ask to see more before it must answer.
	maxRounds = 4
	// The requests of one reply share roundBytes, and no more than maxRequests of them are answered.
	roundBytes  = 12_000
	maxRequests = 6
)

const invitation = "If you must see more first, reply only with lines such as `READ: path`, `READ: path:40-90` or `FIND: regular expression`."

// A Model is a chat model as a [Generator]. It needs no tool calls: it asks for more in lines of plain text.
type Model struct {
	// Ask makes one call in a fresh context, with the job's system prompt.
	Ask func(ctx context.Context, job Job, prompt string) (answer string, truncated bool, err error)
}

// EditsInPlace implements [Generator].
func (Model) EditsInPlace() bool { return false }

// Generate implements [Generator].
func (m Model) Generate(ctx context.Context, job Job) (Proposal, error) {
	if job.Rewrite != nil {
		return m.rewrite(ctx, job)
	}
	var proposal Proposal
	var answers strings.Builder
	for round := 0; ; round++ {
		prompt := job.Task + "\n" + answers.String() + "\n" + job.Format
		if job.More && round < maxRounds {
			prompt += "\n" + invitation
		}
		answer, truncated, err := m.Ask(ctx, job, prompt)
		if err != nil {
			return proposal, err
		}
		parsed, err := reply.Parse(answer, truncated, reply.Files{File: job.File, Shown: slices.Concat(job.Shown, proposal.Read), Read: job.Project.Read})
		proposal.Change, proposal.Edited, proposal.Blocked, proposal.CutOff = parsed.Change, parsed.Edited, parsed.Blocked, truncated
		switch {
		case err != nil || len(parsed.Requests) == 0:
			return proposal, err
		case round == maxRounds:
			return proposal, badRequest("it asked to see more %d times, and made no change; work with what is shown", maxRounds+1)
		}
		read, err := answerAll(&answers, job.Project, parsed.Requests)
		if proposal.Read = append(proposal.Read, read...); err != nil {
			return proposal, err
		}
	}
}

func (m Model) rewrite(ctx context.Context, job Job) (Proposal, error) {
	answer, truncated, err := m.Ask(ctx, job, job.Task+"\n\n"+job.Format)
	if err != nil {
		return Proposal{}, err
	}
	blocks, err := reply.Code(answer, truncated, job.Task)
	if err != nil {
		return Proposal{}, err
	}
	file := job.Rewrite.File
	for _, code := range blocks {
		if filled, ok := job.Rewrite.Fill(code); ok {
			return Proposal{Change: tree.Change{file: {Content: filled}}, Edited: map[string]bool{file: true}}, nil
		}
	}
	return Proposal{}, &reply.Error{Screen: "format", Reason: "the reply has no fenced block that holds " + job.Rewrite.Name}
}

// answerAll writes the answers to one reply's requests, and returns the files that it showed.
func answerAll(answers *strings.Builder, project locate.Project, requests []reply.Request) (read []string, err error) {
	answered := requests[:min(len(requests), maxRequests)]
	room := roundBytes / len(answered)
	for _, request := range answered {
		if request.Find != "" {
			matches, err := locate.Search(project, request.Find, room)
			if err != nil {
				return read, badRequest("%v", err)
			}
			fmt.Fprintf(answers, "\nYou asked to find /%s/:\n%s\n", request.Find, text.Fenced("", matches))
		} else if view, err := locate.Read(project, request.Read, request.First, request.Last, room); err != nil {
			fmt.Fprintf(answers, "\nYou asked to read %s: %v\n", text.OneLine(request.Read, 200), err)
		} else {
			fmt.Fprintf(answers, "\nYou asked to read %s:\n%s\n", Label(view), text.Fenced(view.Path, view.Text))
			read = append(read, view.Path)
		}
	}
	if len(answered) < len(requests) {
		fmt.Fprintf(answers, "\nOnly the first %d requests of a reply are answered.\n", maxRequests)
	}
	return read, nil
}

// Label names a view in a prompt.
func Label(view locate.View) string {
	if view.Whole {
		return view.Path
	}
	return view.Path + " (excerpts)"
}

func badRequest(format string, args ...any) error {
	return &reply.Error{Screen: "request", Reason: fmt.Sprintf(format, args...)}
}
