package charts

import (
	"bytes"
	"encoding/json"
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
