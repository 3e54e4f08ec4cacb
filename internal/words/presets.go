package words

import (
	"strings"
	"sync"

	"goal-lsp/objectives"
)

// A madePreset is a preset with the words that it gives the model.
type madePreset struct {
	objectives.Preset
	description string
	// lead is the start of a statement that ends in the user's problem, and is empty for any other.
	lead string
}

var presets = sync.OnceValue(func() (all []madePreset) {
	const detail = "DETAIL"
	for _, preset := range objectives.Presets() {
		if o, err := preset.Objective("true", detail); err == nil {
			made := madePreset{Preset: preset, description: strings.TrimSpace(strings.TrimSuffix(o.Description, detail))}
			if lead, found := strings.CutSuffix(o.Statement, detail); found {
				made.lead = lead
			}
			all = append(all, made)
		}
	}
	return all
})
