package locate

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/source"
)

const (
	// Names are followed for this many steps, from the strongest blocks of each, and each step keeps a share of the weight.
	steps, blocksPerStep, stepShare = 4, 40, 0.6
	// maxDefiningFiles is how many of the nearest files are searched for the definition of one name.
	maxDefiningFiles = 8
	// maxMessageNames is how many of the names in messages and sentences are looked up.
	maxMessageNames = 40
	// memberShare is what a method gets of the weight of its type.
	memberShare = 0.15
	minReach    = 0.002
)

// A definition is a declaration that a name may refer to.
type definition struct {
	file *file
	*source.Declaration
	nearness float64
}

// spread passes weight from the starts to the definitions of the names in them, and on from those.
func (t *trail) spread() {
	arrived := map[*block]float64{}
	// A long output holds more names than there is time to look up, so the surest and rarest go first.
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(t.names)), func(name string) bool { return t.holding(name).defining == nil })
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(t.names[b]*t.rarity(b), t.names[a]*t.rarity(a)) })
	for _, name := range names[:min(len(names), maxMessageNames)] {
		pass(arrived, t.definitions(name, nil), t.names[name])
	}
	for _, b := range t.starts {
		arrived[b] = max(arrived[b], b.start)
	}
	for step := 0; ; step++ {
		blocks := slices.SortedFunc(maps.Keys(arrived), func(a, b *block) int { return cmp.Or(cmp.Compare(arrived[b], arrived[a]), byPlace(a, b)) })
		blocks = slices.DeleteFunc(blocks, func(b *block) bool { return arrived[b] <= max(b.reach, minReach) })
		for _, b := range blocks {
			b.reach = arrived[b]
		}
		if step == steps {
			return
		}
		arrived = map[*block]float64{}
		for _, b := range blocks[:min(len(blocks), blocksPerStep)] {
			t.spreadFrom(b, arrived)
		}
	}
}

func byPlace(a, b *block) int {
	return cmp.Or(cmp.Compare(a.file.path, b.file.path), cmp.Compare(a.first, b.first))
}

func (t *trail) spreadFrom(b *block, arrived map[*block]float64) {
	if b.file.isData {
		return
	}
	type use struct {
		name     string
		isMember bool
	}
	seen := map[use]bool{}
	for _, l := range b.lines() {
		for at, name := range identifiers(l.Code) {
			u := use{name, at > 0 && strings.ContainsAny(l.Code[at-1:at], ".>:")}
			if seen[u] || b.owner != nil && l.Number == b.owner.Header && name == definedName(b.owner) {
				continue
			}
			seen[u] = true
			found := slices.DeleteFunc(t.definitions(name, b.file), func(d definition) bool { return !u.isMember && d.needsReceiver() })
			pass(arrived, found, b.reach*stepShare)
		}
		// A script or a test may name the program that it runs, or the data that it reads.
		if b.start > 0 && !isImport(l.Code) {
			for _, f := range t.filesIn(l.Raw) {
				if f != b.file && !f.isGenerated() && t.tryParse(f) {
					for _, named := range f.blocks {
						arrived[named] = max(arrived[named], b.reach*stepShare/math.Sqrt(float64(len(f.blocks))))
					}
				}
			}
		}
	}
}

// needsReceiver reports whether the definition is a method that a bare name cannot call.
func (d definition) needsReceiver() bool {
	switch d.file.language {
	case source.Go:
		return strings.Contains(d.Name, ".")
	case source.Python:
		return d.Depth > 0
	}
	return false
}

// pass shares a weight among the definitions of one name.
func pass(arrived map[*block]float64, found []definition, weight float64) {
	total := 0.0
	for _, d := range found {
		total += d.nearness * d.nearness
	}
	for _, d := range found {
		share := weight * d.nearness * d.nearness / math.Sqrt(total)
		for _, b := range d.file.blocksIn(span{d.First, d.Last}) {
			if d.Kind == source.Type && b.owner != nil && b.owner != d.Declaration && !isConstructor(b.owner.Name, d.Name) {
				arrived[b] = max(arrived[b], share*memberShare)
			} else {
				arrived[b] = max(arrived[b], share)
			}
		}
	}
}

func isConstructor(method, typeName string) bool {
	return slices.Contains([]string{"__init__", "__call__", "constructor", "initialize", "new", typeName}, method)
}

// definitions returns what a name may refer to in a file, or in a message if from is nil.
func (t *trail) definitions(name string, from *file) (found []definition) {
	key := lookup{name, from}
	if known, ok := t.lookups[key]; ok {
		return slices.Clone(known)
	}
	holders := t.holding(name).defining
	scores := map[*file]float64{}
	// The files were indexed nearest first, so the rest of a long list is far away. A far one must have a rare name.
	for _, f := range holders[:min(len(holders), 200)] {
		if near := t.nearness(from, f); near >= 0.05 || near > 0 && len(holders) <= 2 {
			scores[f] = near
		}
	}
	if from != nil && from.defines[name] != nil {
		scores[from] = 1
	}
	for _, f := range byScore(scores)[:min(len(scores), maxDefiningFiles)] {
		if !t.tryParse(f) {
			continue
		}
		for _, d := range f.defines[name][:min(len(f.defines[name]), 20)] {
			// A variable is seldom meant from afar, where its name is more likely a local one.
			if d.Kind != source.Variable || scores[f] > 0.5 || len(nameParts(name)) > 1 {
				found = append(found, definition{f, d, scores[f]})
			}
		}
	}
	t.lookups[key] = found
	return slices.Clone(found)
}

type lookup struct {
	name string
	from *file
}

// nearness is how likely a name in one file is to mean a definition in another, up to 1.
func (t *trail) nearness(from, to *file) float64 {
	switch {
	case from == nil && t.knowsTest && to.isTest():
		return 0
	case from == nil, from == to:
		return 1
	case path.Ext(to.path) != path.Ext(from.path) && source.LanguageOf(to.path, to.text) != from.language:
		return 0
	}
	folder, module := path.Dir(to.path), withoutExtension(to.path)
	isImported := from.imports[module] || from.imports[path.Base(module)]
	isBeside := folder == path.Dir(from.path)
	switch {
	case to.isTest() && !from.isTest():
		return 0
	case isImported && from.language != source.Go, isBeside && from.language == source.Go, isPair(from, to):
		return 1
	case to.isTest() && path.Base(module) != "conftest":
		return 0
	case from.imports[folder], from.imports[path.Base(folder)]:
		return 0.8
	case isBeside:
		return 0.5
	}
	return 0.25 * t.farChance()
}

// isPair reports whether a test file is named after a source file, as cart_test.go and test_cart.py are.
func isPair(test, code *file) bool {
	subject := func(f *file) string {
		var parts []string
		for _, word := range identifiers(withoutExtension(path.Base(f.path))) {
			parts = append(parts, nameParts(word)...)
		}
		return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "test" || part == "tests" || part == "spec" }), "")
	}
	if !test.isTest() || code.isTest() || code.isData {
		return false
	}
	// An ending may differ, as in test_parse.py and parser.py.
	if strings.TrimRight(subject(test), "ers") != strings.TrimRight(subject(code), "ers") {
		return false
	}
	// A test that lies among the sources is about the file beside it, and not about one of that name elsewhere.
	return path.Dir(test.path) == path.Dir(code.path) || source.IsTestFile(path.Dir(test.path)+"/")
}
