package report

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"goal-lsp/internal/survey"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

type object = map[string]any

// SARIF prints the report as a SARIF 2.1.0 log: a rule for each criterion, and a result for each problem.
func (s *Screen) SARIF(r survey.Report, version string) error {
	rules, ruleIndex := sarifRules(r.Objectives)
	results, seen := []object{}, map[string]int{}
	for _, p := range r.Problems() {
		results = append(results, object{
			"ruleId": p.ID, "ruleIndex": ruleIndex[p.ID], "level": level(p),
			"message": sarifMessage(messageWithOutput(p)), "locations": sarifLocations(p.File, p.Line),
			"partialFingerprints": object{"goalLspProblem/v1": fingerprint(p, seen)},
		})
	}
	return s.JSON(object{
		"$schema": sarifSchema,
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "goal-lsp", "version": version, "rules": rules}},
			"invocations": []object{sarifInvocation(r)},
			"results":     results,
		}},
	})
}

// fingerprint knows a problem wherever its line moves. Seen counts those so far, to number the ones that are alike.
func fingerprint(p survey.Problem, seen map[string]int) string {
	hash := fmt.Sprintf("%.16x", sha256.Sum256([]byte(p.File+"\x00"+p.ID+"\x00"+p.Key)))
	seen[hash]++
	return fmt.Sprintf("%s:%d", hash, seen[hash])
}

// sarifRules gives one rule for an id that several folders define.
func sarifRules(objs []objectives.Objective) (rules []object, index map[string]int) {
	rules, index = []object{}, map[string]int{}
	for _, o := range objs {
		for _, c := range o.Criteria {
			if _, known := index[c.ID]; known || c.Kind == objectives.Improve {
				continue
			}
			asks := words.Label(c)
			if c.Hidden {
				asks = "A hidden check passes"
			}
			index[c.ID] = len(rules)
			rules = append(rules, object{
				"id": c.ID, "shortDescription": sarifMessage(prose(asks)),
				"fullDescription": sarifMessage(prose(o.Description + " Defined in " + o.Path + ".")),
				"help":            sarifMessage(strings.TrimSpace(fmt.Sprintf("%s\n\nAsks for: %s\nDefined in %s. To check a file, run: goal-lsp check FILE", o.Description, prose(asks), o.Path))),
			})
		}
	}
	return rules, index
}

func sarifInvocation(r survey.Report) object {
	mistakes, events := []object{}, []object{}
	for _, m := range r.Mistakes {
		mistakes = append(mistakes, object{"level": "error", "message": sarifMessage(m.Message), "locations": sarifLocations(m.Path, m.Line)})
	}
	for _, w := range r.ObjectiveWarnings {
		mistakes = append(mistakes, object{"level": "warning", "message": sarifMessage(w.Message), "locations": sarifLocations(w.Path, w.Line)})
	}
	for _, fault := range r.Faults {
		events = append(events, object{"level": "error", "message": sarifMessage(fault)})
	}
	for _, warning := range r.Warnings {
		events = append(events, object{"level": "warning", "message": sarifMessage(warning)})
	}
	for _, file := range skippedFiles(r) {
		events = append(events, object{"level": "note", "message": sarifMessage("skipped: " + file.Skipped), "locations": sarifLocations(file.Path, 1)})
	}
	return object{
		"executionSuccessful":            len(r.Mistakes) == 0 && len(r.Faults) == 0,
		"toolConfigurationNotifications": mistakes,
		"toolExecutionNotifications":     events,
	}
}

func sarifLocations(file string, line int) []object {
	return []object{{"physicalLocation": object{
		"artifactLocation": object{"uri": (&url.URL{Path: file}).String(), "uriBaseId": "%SRCROOT%"},
		"region":           object{"startLine": max(1, line)},
	}}}
}

var (
	sarifPlaceholders = strings.NewReplacer("{", "{{", "}", "}}")
	sarifLinks        = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

// sarifMessage keeps words from being read as a {0} placeholder or a [link](target), which even plain text may hold.
func sarifMessage(said string) object {
	if strings.Contains(said, "](") {
		said = sarifLinks.Replace(said)
	}
	return object{"text": sarifPlaceholders.Replace(said)}
}
