package findings

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"
)

type sarifArtifact struct {
	URI, URIBaseID string
	Index          *int
}

type sarifResult struct {
	RuleID, Level, Kind, BaselineState string
	Rule                               struct{ ID string }
	Message                            struct{ Text, Markdown, ID string }
	Suppressions                       []struct{ Status string }
	Locations                          []struct {
		PhysicalLocation struct {
			ArtifactLocation sarifArtifact
			Region           struct{ StartLine int }
		}
	}
}

// A sarifRun is one tool's part of a SARIF report. Its results wait for its end, since what places them may follow them.
type sarifRun struct {
	bases     map[string]sarifArtifact
	artifacts []struct{ Location sarifArtifact }
	// places holds the artifact of each result, in order. Results in one file share it.
	places     []*sarifArtifact
	hasResults bool
}

// sarifReport reads one SARIF report, a result at a time.
type sarifReport struct {
	tally   *tally
	content *valueLimit
	*json.Decoder
}

func (t *tally) readSARIF(content *valueLimit) error {
	s := sarifReport{t, content, json.NewDecoder(content)}
	runs := 0
	err := s.each('{', func(key string) error {
		if key != "runs" {
			return s.Decode(&json.RawMessage{})
		}
		return s.each('[', func(string) error {
			runs++
			return s.readRun()
		})
	})
	if err == nil && runs == 0 {
		return errors.New("it holds no run")
	}
	return err
}

// each calls read for each member of the next object or array, which must consume the member's value.
func (s sarifReport) each(opener json.Delim, read func(key string) error) error {
	if token, err := s.Token(); err != nil || token != opener {
		return cmp.Or(err, errors.New("it is not laid out as SARIF is"))
	}
	for s.More() {
		s.content.next()
		var key string
		if opener == '{' {
			token, err := s.Token()
			if err != nil {
				return err
			}
			key, _ = token.(string)
		}
		if err := read(key); err != nil {
			return err
		}
	}
	_, err := s.Token()
	return err
}

func (s sarifReport) readRun() error {
	t, first := s.tally, len(s.tally.sarif)
	var run sarifRun
	var invocations []struct{ ExecutionSuccessful *bool }
	err := s.each('{', func(key string) error {
		switch key {
		case "results":
			run.hasResults = true
			return s.each('[', func(string) error { return s.readResult(&run) })
		case "originalUriBaseIds":
			return s.Decode(&run.bases)
		case "artifacts":
			return s.Decode(&run.artifacts)
		case "invocations":
			return s.Decode(&invocations)
		}
		return s.Decode(&json.RawMessage{})
	})
	for i, artifact := range run.places {
		t.sarif[first+i].at.files = run.file(t, *artifact).files
	}
	for _, invocation := range invocations {
		if invocation.ExecutionSuccessful != nil && !*invocation.ExecutionSuccessful {
			t.stop("a SARIF report says that its tool did not run to its end; mend that first")
		}
	}
	if err == nil && !run.hasResults {
		return errors.New("a run has no list of results")
	}
	return err
}

func (s sarifReport) readResult(run *sarifRun) error {
	var result sarifResult
	if err := s.Decode(&result); err != nil {
		return err
	}
	if s.tally.full() {
		return errors.New("it holds too many results")
	}
	suppressed := slices.ContainsFunc(result.Suppressions, func(by struct{ Status string }) bool { return by.Status == "" || by.Status == "accepted" })
	if suppressed || result.Level == "none" || result.Level == "note" || result.Kind != "" && result.Kind != "fail" || result.BaselineState == "absent" {
		return nil
	}
	artifact, at := &sarifArtifact{}, place{}
	if len(result.Locations) > 0 {
		where := result.Locations[0].PhysicalLocation
		artifact, at.line = new(where.ArtifactLocation), max(0, where.Region.StartLine)
	}
	if n := len(run.places); n > 0 && *run.places[n-1] == *artifact {
		artifact = run.places[n-1]
	} else {
		s.tally.bytes += reportedBytes + len(artifact.URI) + len(artifact.URIBaseID)
	}
	message := cmp.Or(result.RuleID, result.Rule.ID) + " " + cmp.Or(result.Message.Text, result.Message.Markdown, result.Message.ID)
	r := s.tally.newReported(at, cmp.Or(clip(strings.TrimSpace(message), maxLine), "a result with no message"))
	r.unbuilt = syntaxError.MatchString(r.message)
	s.tally.sarif, run.places = append(s.tally.sarif, r), append(run.places, artifact)
	return nil
}

// file finds an artifact under its base, or else by its own path.
func (run *sarifRun) file(t *tally, artifact sarifArtifact) place {
	if i := artifact.Index; artifact.URI == "" && i != nil && *i >= 0 && *i < len(run.artifacts) {
		artifact = run.artifacts[*i].Location
	}
	whole, base := artifact.URI, artifact.URIBaseID
	for range maxPathCuts {
		if base == "" || strings.Contains(whole, "://") {
			break
		}
		whole, base = run.bases[base].URI+whole, run.bases[base].URIBaseID
	}
	for _, uri := range []string{whole, artifact.URI} {
		if parsed, err := url.Parse(uri); err == nil && parsed.Scheme != "" && !strings.HasPrefix(uri, "file://") {
			uri = parsed.Path
		} else if unescaped, err := url.PathUnescape(uri); err == nil && !strings.HasPrefix(uri, "file://") {
			uri = unescaped
		}
		if at := t.file(uri); at.found() {
			return at
		}
	}
	return place{}
}
