package llm

import "errors"

// The kinds of failure that an editor can offer help with. They are the values of a report's `problem`.
const (
	problemNoModel     = "no_model"
	problemBadKey      = "bad_key"
	problemUnreachable = "unreachable"
	problemUnavailable = "unavailable"
	problemTimeout     = "timeout"
	problemOutOfQuota  = "out_of_quota"
)

// Problem names the kind of a client's error, however it has been wrapped: "no_model", "bad_key", "unreachable",
// "unavailable", "timeout", "out_of_quota", or "" for any other.
func Problem(err error) string {
	if errors.Is(err, ErrNoModel) {
		return problemNoModel
	}
	p, _ := errors.AsType[problem](err)
	return p.kind
}

// A problem is an error of a known kind.
type problem struct {
	kind string
	error
}

func (p problem) Unwrap() error { return p.error }

// Problem lets a run that ends on its budget, and so returns no error, still name the kind.
func (p problem) Problem() string { return p.kind }
