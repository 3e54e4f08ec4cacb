package generate

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"goal-lsp/internal/reply"
)

type files map[string]string

func (f files) Files() []string { return slices.Sorted(maps.Keys(f)) }

func (f files) Read(file string) (string, bool) {
	content, ok := f[file]
	return content, ok
}

// converse gives the replies in order, repeats the last, and returns the prompts.
func converse(t *testing.T, more bool, replies ...string) (Proposal, []string, error) {
	var prompts []string
	model := Model{Ask: func(_ context.Context, _ Job, prompt string) (string, bool, error) {
		prompts = append(prompts, prompt)
		return replies[min(len(prompts), len(replies))-1], false, nil
	}}
	project := files{"a.py": "x = 1\n", "b.py": "def rate():\n    return 10\n"}
	proposal, err := model.Generate(t.Context(), Job{Task: "the task", Format: "the format", Project: project, File: "a.py", More: more})
	return proposal, prompts, err
}

func TestAnswersAddUpAheadOfTheFormat(t *testing.T) {
	proposal, prompts, err := converse(t, true, "FIND: def rate", "READ: b.py\nREAD: c.py", "```\nx = 2\n```")
	if err != nil || proposal.Change["a.py"].Content != "x = 2\n" || !slices.Equal(proposal.Read, []string{"b.py"}) {
		t.Fatalf("got %+v, %v", proposal, err)
	}
	rest := prompts[2]
	for _, part := range []string{"the task", "b.py:1: def rate", "return 10", "c.py", "the format", invitation} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, prompts[2])
		}
	}
}

func TestAModelIsInvitedToAskOnlyIfThereIsMore(t *testing.T) {
	if _, prompts, _ := converse(t, false, "```\nx = 2\n```"); strings.Contains(prompts[0], invitation) {
		t.Errorf("the prompt is:\n%s", prompts[0])
	}
}

func TestABadOrFifthRequestIsAnUnreadableReply(t *testing.T) {
	for request, calls := range map[string]int{"READ: b.py": maxRounds + 1, "FIND: rate(": 1} {
		_, prompts, err := converse(t, true, request)
		if _, unreadable := errors.AsType[*reply.Error](err); !unreadable || len(prompts) != calls {
			t.Errorf("%s: got %v after %d calls, want an unreadable reply after %d", request, err, len(prompts), calls)
		}
		if last := prompts[len(prompts)-1]; strings.Contains(last, invitation) != (calls == 1) {
			t.Errorf("%s: the last prompt is:\n%s", request, last)
		}
	}
}
