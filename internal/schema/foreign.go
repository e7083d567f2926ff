package schema

import (
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// From returns the schema that another program has given for its arguments, as decoded JSON.
func From(described any) (Schema, error) {
	var root jsonschema.Schema
	encoded, err := json.Marshal(described)
	if err == nil {
		err = json.Unmarshal(encoded, &root)
	}
	if err != nil {
		return Schema{}, err
	}
	if root.Type != "object" {
		return Schema{}, errors.New(`its type is not "object"`)
	}
	// The validator knows this draft and the newest, and refuses even a simple schema that names another.
	if !strings.Contains(root.Schema, "draft-07") {
		root.Schema = ""
	}
	adopt(&root)
	resolved, err := root.Resolve(nil)
	return Schema{func() *jsonschema.Resolved { return resolved }}, err
}

// adopt puts a schema in the form that Decode and Fields expect.
func adopt(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if _, err := regexp.Compile(schema.Pattern); err != nil {
		schema.Pattern = "" // Go has no look-ahead; the program checks its own arguments too
	}
	if len(schema.Properties) == 0 {
		schema.Properties = nil // any key will do
	}
	for _, name := range slices.Concat(schema.Required, slices.Sorted(maps.Keys(schema.Properties))) {
		if schema.Properties[name] != nil && !slices.Contains(schema.PropertyOrder, name) {
			schema.PropertyOrder = append(schema.PropertyOrder, name)
		}
	}
	inner := slices.Concat(schema.AnyOf, schema.OneOf, schema.AllOf, []*jsonschema.Schema{schema.Items, schema.AdditionalProperties})
	for _, named := range []map[string]*jsonschema.Schema{schema.Properties, schema.Defs, schema.Definitions} {
		inner = slices.AppendSeq(inner, maps.Values(named))
	}
	for _, each := range inner {
		adopt(each)
	}
}
