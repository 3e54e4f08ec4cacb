package objectives

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

//go:embed presets/*.yaml
var presetFiles embed.FS

// A Preset is a ready-made personal objective.
type Preset struct {
	ID, Title string
	// NeedsCommand marks a preset that means nothing without a test command.
	NeedsCommand bool
}

// Presets lists the built-in presets in the order of a menu.
func Presets() []Preset {
	return []Preset{
		{ID: "tests", Title: "Make the tests pass", NeedsCommand: true},
		{ID: "diagnostic", Title: "Fix this problem"},
		{ID: "simplify", Title: "Simplify"},
		{ID: "add-tests", Title: "Add tests", NeedsCommand: true},
		{ID: "faster", Title: "Make it faster", NeedsCommand: true},
		{ID: "document", Title: "Document"},
		{ID: "prose", Title: "Tighten the prose"},
	}
}

// Objective builds the preset's objective. A command becomes the criterion "tests", and that of any "catches".
// The detail completes a statement that ends in a colon, as that of "diagnostic" does. Otherwise it is added to the
// description.
func (p Preset) Objective(command, detail string) (Objective, error) {
	source, err := presetFiles.ReadFile("presets/" + p.ID + ".yaml")
	if err != nil {
		return Objective{}, fmt.Errorf("there is no preset %q; choose one from the list", p.ID)
	}
	var d document
	if err := yaml.Load(source, &d, yaml.WithKnownFields()); err != nil {
		return Objective{}, fmt.Errorf("preset %s: %w", p.ID, err)
	}
	if strings.TrimSpace(command) != "" {
		for _, entry := range d.Criteria {
			if keys, isMapping := entry.(map[string]any); isMapping && keys["catches"] != nil {
				keys["run"] = command
			}
		}
		d.Criteria = append(d.Criteria, criterionDocument{ID: "tests", Run: command})
	} else if p.NeedsCommand {
		return Objective{}, fmt.Errorf("the preset %q needs a test command; give one", p.ID)
	}
	switch {
	case !strings.HasSuffix(d.Objective, ":"):
		d.Description += "\n" + detail
	case strings.TrimSpace(detail) == "":
		return Objective{}, fmt.Errorf("the preset %q needs the problem's message; give one", p.ID)
	default:
		d.Objective += " " + detail
	}
	data, err := json.Marshal(d)
	if err != nil {
		return Objective{}, fmt.Errorf("preset %s: %w", p.ID, err)
	}
	return Parse("", data)
}
