package main

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"goal-lsp/agent"
)

const (
	plainSystem = "You are an expert programmer."
	fixRequest  = "Fix the bug in %s so that the tests pass. Reply with the whole corrected file in one fenced code block."
)

var fencedBlock = regexp.MustCompile("(?ms)^```[^\n]*\n(.*?)^```")

// oneShotArm writes whatever the model first answers, and calls it done.
func oneShotArm(ctx context.Context, t *trial) (result, error) {
	r := result{Text: t.Buggy}
	var err error
	if r.Claimed, err = t.draft(ctx, &r, t.fixPrompt(t.Buggy, "")); err != nil {
		return r, err
	}
	return t.grade(ctx, r)
}

// selfReviewArm runs nothing: it generates, critiques, asks true or false, and keeps the last draft.
func selfReviewArm(ctx context.Context, t *trial) (result, error) {
	r, feedback := result{Text: t.Buggy}, ""
	for !r.Claimed && t.canSpend() {
		if _, err := t.draft(ctx, &r, t.fixPrompt(r.Text, feedback)); err != nil {
			return r, err
		}
		if !t.canSpend() {
			break
		}
		critique, err := t.model.Complete(ctx, agent.Prompt{Role: agent.Reviewer, System: plainSystem, ReplyTokens: 300,
			User: t.shown(r.Text) + "Critique this code in at most 100 words. Will it pass the tests?"})
		if err != nil {
			return r, err
		}
		verdict, err := t.model.Complete(ctx, agent.Prompt{Role: agent.Judge, System: plainSystem, ReplyTokens: 10,
			User: "A code review says:\n\n" + critique.Text + "\n\nBy this review, is the code correct? Answer only True or False."})
		if err != nil {
			return r, err
		}
		r.Claimed = strings.HasPrefix(strings.ToLower(strings.TrimSpace(verdict.Text)), "true")
		feedback = "A review says: " + critique.Text + "\n\n"
	}
	return t.grade(ctx, r)
}

// resampleArm draws from one prompt until a draft passes the visible tests. If none does, the file stays as it was.
func resampleArm(ctx context.Context, t *trial) (result, error) {
	var r result
	for !r.Claimed && t.canSpend() {
		prompt := t.fixPrompt(t.Buggy, "")
		prompt.Vary = len(t.model.transcript) > 0
		drafted, err := t.draft(ctx, &r, prompt)
		if drafted {
			r.Claimed, err = t.passes(ctx, r.Text, t.visible)
		}
		if err != nil {
			return r, err
		}
	}
	if !r.Claimed {
		r.Text = t.Buggy
	}
	return t.grade(ctx, r)
}

func (t *trial) canSpend() bool { return t.model.transcript.tokens() < *tokens }

func (t *trial) shown(source string) string {
	layout := t.Layout()
	return fmt.Sprintf("%s:\n```%s\n%s```\n\n%s:\n```%[2]s\n%[5]s```\n\n", layout.Test, t.Language, t.visible, layout.Source, source)
}

func (t *trial) fixPrompt(source, feedback string) agent.Prompt {
	return agent.Prompt{
		Role: agent.Generator, System: plainSystem, ReplyTokens: 1024 + len(source)/2,
		User: t.shown(source) + feedback + fmt.Sprintf(fixRequest, t.Layout().Source),
	}
}

// draft asks for a file and makes it the result's text, unless the reply holds none.
func (t *trial) draft(ctx context.Context, r *result, prompt agent.Prompt) (drafted bool, err error) {
	if len(t.model.transcript) == 0 && t.firstDraft != nil {
		t.model.transcript = transcript{*t.firstDraft}
	} else if _, err := t.model.Complete(ctx, prompt); err != nil {
		return false, err
	}
	// The file is the first block that defines a function, other than the tests.
	reply := t.model.transcript[len(t.model.transcript)-1].Reply
	for _, block := range fencedBlock.FindAllStringSubmatch(reply.Text, -1) {
		if definition.MatchString(block[1]) {
			r.Text = block[1]
			return true, nil
		}
	}
	r.Malformed++
	return false, nil
}

var definition = regexp.MustCompile(`(?m)^(?:def|func) `)
