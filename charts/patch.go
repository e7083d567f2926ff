package charts

import (
	"bytes"
	"encoding/json"
	"reflect"
)

// A command's inverse is a JSON merge patch (RFC 7386) from the state after it
// to the state before. No command has undo code of its own.

type members = map[string]json.RawMessage

var null = json.RawMessage("null")

func membersOf(value json.RawMessage) (object members, isObject bool) {
	return object, bytes.HasPrefix(value, []byte("{")) && json.Unmarshal(value, &object) == nil
}

func encode(value any) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // commands admit only finite numbers
	}
	return encoded
}

// encodeWith encodes the state with only some of its drawings. They are nearly all of a large one, and a command touches few.
func (s *State) encodeWith(ids []string) json.RawMessage {
	part := *s
	part.Drawings = map[string]Drawing{}
	for _, id := range ids {
		if drawing, exists := s.Drawings[id]; exists {
			part.Drawings[id] = drawing
		}
	}
	return encode(part)
}

func drawingsThatDiffer(a, b *State) (ids []string) {
	var old, wanted Drawing // declared once, so that comparing allocates nothing
	for id := range a.Drawings {
		if old, wanted = a.Drawings[id], b.Drawings[id]; !reflect.DeepEqual(&old, &wanted) {
			ids = append(ids, id)
		}
	}
	for id := range b.Drawings {
		if _, existed := a.Drawings[id]; !existed {
			ids = append(ids, id)
		}
	}
	return ids
}

// patchBetween returns the patch that turns from into to, which must differ.
func patchBetween(from, to json.RawMessage) json.RawMessage {
	old, wasObject := membersOf(from)
	wanted, isObject := membersOf(to)
	if !wasObject || !isObject {
		return to
	}
	patch := members{}
	for key := range old {
		if _, kept := wanted[key]; !kept {
			patch[key] = null
		}
	}
	for key, value := range wanted {
		if !bytes.Equal(old[key], value) {
			patch[key] = patchBetween(old[key], value)
		}
	}
	return encode(patch)
}

func applyPatch(target, patch json.RawMessage) json.RawMessage {
	changes, isObject := membersOf(patch)
	if !isObject {
		return patch
	}
	object, exists := membersOf(target)
	if !exists {
		object = members{}
	}
	for key, change := range changes {
		if bytes.Equal(change, null) {
			delete(object, key)
		} else {
			object[key] = applyPatch(object[key], change)
		}
	}
	return encode(object)
}
