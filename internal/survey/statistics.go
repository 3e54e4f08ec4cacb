package survey

import (
	"cmp"
	"maps"
	"slices"
)

// Statistics counts a report's problems. Each list starts with what has the most.
type Statistics struct {
	Findings int              `json:"findings"`
	Criteria []CriterionCount `json:"criteria"`
	Files    []FileCount      `json:"files"`
}

// A CriterionCount is one criterion's findings, and the number of files that hold them.
type CriterionCount struct {
	ID       string `json:"id"`
	Findings int    `json:"findings"`
	Files    int    `json:"files"`
	// Optional means that none of them fails the check.
	Optional bool `json:"optional"`
}

// A FileCount is one file's findings.
type FileCount struct {
	File     string `json:"file"`
	Findings int    `json:"findings"`
}

// Statistics counts what [Report.Problems] lists.
func (r Report) Statistics() Statistics {
	problems := r.Problems()
	byCriterion, files := map[string]CriterionCount{}, []FileCount{}
	lastFile := map[string]string{}
	for _, p := range problems { // They are sorted by file.
		count, known := byCriterion[p.ID]
		count.ID, count.Findings, count.Optional = p.ID, count.Findings+1, !p.Fails && (count.Optional || !known)
		if lastFile[p.ID] != p.File {
			count.Files++
		}
		byCriterion[p.ID], lastFile[p.ID] = count, p.File
		if len(files) == 0 || files[len(files)-1].File != p.File {
			files = append(files, FileCount{File: p.File})
		}
		files[len(files)-1].Findings++
	}
	criteria := slices.AppendSeq([]CriterionCount{}, maps.Values(byCriterion))
	slices.SortFunc(criteria, func(a, b CriterionCount) int { return cmp.Or(b.Findings-a.Findings, cmp.Compare(a.ID, b.ID)) })
	slices.SortStableFunc(files, func(a, b FileCount) int { return b.Findings - a.Findings })
	return Statistics{len(problems), criteria, files}
}
