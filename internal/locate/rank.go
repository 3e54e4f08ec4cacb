package locate

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// maxUserFiles is how many files are searched only because they use the same names as the starts.
const maxUserFiles = 40

// ranked returns the blocks that may matter, best first. A block scores by how strongly names lead to it,
// by the words that it shares with the failure, and by how near its file is to the failing test.
func (t *trail) ranked() []*block {
	origins := t.origins()
	t.parseUsers(origins)
	likeness := t.likeness()
	var ranked []*block
	for _, f := range t.parsed {
		weight := t.fileWeight(f, origins)
		for _, b := range f.blocks {
			like := likeness[b]
			switch {
			case f.isTest() || f.isData:
				b.score = b.reach * (0.5 + like/2)
			case t.clues.File != "" && f.path != t.clues.File && b.reach == 0:
				// Beside a file that the user named, shared words alone are too weak a reason.
			case b.reach > 0 || like > 0:
				b.score = (math.Sqrt(b.reach) + weight) * (0.15 + like*like)
			}
			if b.start == 0 {
				b.score *= 0.25 + 0.75*b.codeShare()
			}
			if b.score > 0 {
				ranked = append(ranked, b)
			}
		}
	}
	if len(ranked) == 0 && t.clues.File == "" {
		return t.anyCode()
	}
	slices.SortFunc(ranked, func(a, b *block) int { return cmp.Or(cmp.Compare(b.score, a.score), byPlace(a, b)) })
	return ranked
}

// anyCode is the last resort when no clue leads anywhere: the blocks of the first few files of code.
func (t *trail) anyCode() (blocks []*block) {
	files := 0
	for _, f := range t.indexed {
		if files < namedFiles && !f.isData && t.tryParse(f) {
			files++
			for _, b := range f.blocks {
				b.score = 1
				blocks = append(blocks, b)
			}
		}
	}
	return blocks
}

// codeShare is 1 for a block that is at least half code, and 0 for one that is all comment.
func (b *block) codeShare() float64 {
	code := 0
	for _, l := range b.lines() {
		if hasNames(l) || b.file.isData {
			code++
		}
	}
	return min(1, 2*float64(code)/float64(b.last-b.first+1))
}

// parseUsers parses the files that share the most rare names with the starts and the messages. Callers are among them.
func (t *trail) parseUsers(origins []*file) {
	names := maps.Clone(t.names)
	for _, b := range t.starts {
		for _, l := range b.lines() {
			for _, name := range identifiers(l.Raw) {
				names[name] = max(names[name], b.start)
			}
		}
	}
	scores := map[*file]float64{}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		weight := names[name] * math.Pow(t.rarity(name), 2)
		if holders := t.holding(name).all; len(holders) <= 500 {
			for _, f := range holders {
				scores[f] += weight
			}
		}
	}
	users := byScore(scores)
	clear(scores)
	for place, f := range users[:min(len(users), 10*maxUserFiles)] {
		if !f.isData && !f.isTest() {
			scores[f] = t.fileWeight(f, origins) / math.Sqrt(float64(place+1))
		}
	}
	for place, f := range byScore(scores)[:min(len(scores), maxUserFiles)] {
		// The likeliest few are parsed even when following names has used up the time.
		if place < 3 {
			t.parse(f)
		}
		t.tryParse(f)
	}
}

// These weigh a file that is named like the failing test, one that the test imports, and any other.
const pairWeight, importWeight, farWeight = 0.9, 0.55, 0.3

// origins lists the first files that the clues point at.
func (t *trail) origins() (origins []*file) {
	for _, b := range t.starts {
		if !slices.Contains(origins, b.file) && len(origins) < namedFiles {
			origins = append(origins, b.file)
		}
	}
	return origins
}

// fileWeight weighs a file by its tie to the origins.
func (t *trail) fileWeight(f *file, origins []*file) float64 {
	weight := farWeight * math.Sqrt(t.farChance())
	for _, origin := range origins {
		if isPair(origin, f) {
			return pairWeight
		}
		if near := t.nearness(origin, f); near >= 0.25 {
			weight = max(weight, farWeight+(importWeight-farWeight)*near)
		}
	}
	return weight
}

// likeness scores blocks by the terms that they share with the failure, by BM25. The best block of code gets 1.
func (t *trail) likeness() map[*block]float64 {
	for _, b := range t.starts {
		for _, l := range b.lines() {
			if b.file.isTest() && !isImport(l.Code) {
				t.addTerms(l.Raw, b.start)
			}
		}
	}
	counts, holding, known := map[*block]map[string]float64{}, map[string]float64{}, map[string][]string{}
	for _, f := range t.parsed {
		for _, b := range f.blocks {
			counts[b] = t.countTerms(b, known)
			for term := range counts[b] {
				holding[term]++
			}
		}
	}
	likeness, best := map[*block]float64{}, 0.0
	for b, count := range counts {
		length := 1.2 * (0.5 + 0.5*float64(b.size())/600)
		for _, term := range slices.Sorted(maps.Keys(count)) {
			likeness[b] += t.terms[term] * math.Log(1+float64(len(counts))/holding[term]) * count[term] / (count[term] + length)
		}
		if !b.file.isTest() && !b.file.isData {
			best = max(best, likeness[b])
		}
	}
	for b, like := range likeness {
		likeness[b] = min(1, like/cmp.Or(best, 1))
	}
	return likeness
}

// countTerms counts the failure's terms in a block. Its own name counts most. known keeps each name's terms.
func (t *trail) countTerms(b *block, known map[string][]string) map[string]float64 {
	count := map[string]float64{}
	add := func(s string, weight float64) {
		for _, name := range identifiers(s) {
			terms, ok := known[name]
			if !ok {
				terms = slices.DeleteFunc(termsOf(name), func(term string) bool { return t.terms[term] == 0 })
				known[name] = terms
			}
			for _, term := range terms {
				count[term] += weight
			}
		}
	}
	if b.owner != nil {
		add(b.owner.Path, 2)
	}
	for _, l := range b.lines() {
		if hasNames(l) {
			add(l.Raw, 1)
		} else {
			add(l.Raw, 0.4)
		}
	}
	return count
}
