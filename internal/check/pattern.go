package check

import (
	"unicode/utf8"

	"goal-lsp/objectives"
)

// patternKind decides `match` and `forbid`.
var patternKind = kind{
	inspect: func(_ *Engine, q Question) objectives.Result {
		r := q.Criterion.Search(q.Text)
		isASCII := len(q.Criterion.Text) == utf8.RuneCountInString(q.Criterion.Text)
		if r.Verdict == objectives.Met && r.Kind == objectives.Forbid && !isASCII && !utf8.ValidString(q.Text) {
			r.Verdict, r.Reason = objectives.Unknown, "the file is not UTF-8, so this pattern's letters cannot be found in it: save it as UTF-8"
		}
		return r
	},
}
