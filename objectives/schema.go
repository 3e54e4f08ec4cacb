package objectives

import _ "embed"

//go:embed objective.schema.json
var jsonSchema string

// JSONSchema describes a team objective's file, for completion in editors. [Parse] has the last word.
func JSONSchema() []byte { return []byte(jsonSchema) }
