package llm

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
)

const maxCalls = 128

// callMerger joins fragments into tool calls. Servers disagree on almost every
// detail: indexes are reused or missing, and ids and names repeated or missing.
type callMerger struct {
	list []*partialCall
}

type partialCall struct {
	index     *int
	id, name  string
	arguments []byte
	extra     json.RawMessage
}

func (m *callMerger) add(next fragment) error {
	call := m.continuedBy(next)
	if call == nil {
		if len(m.list) == maxCalls {
			return &Error{problem: tooLarge}
		}
		call = &partialCall{index: next.Index}
		m.list = append(m.list, call)
	}
	call.id = cmp.Or(call.id, next.ID)
	call.name = cmp.Or(call.name, next.Function.Name)
	call.arguments = append(call.arguments, next.Function.Arguments...)
	if present(next.ExtraContent) {
		call.extra = next.ExtraContent
	}
	return nil
}

// continuedBy returns the call that a fragment belongs to, or nil if it starts one.
func (m *callMerger) continuedBy(next fragment) *partialCall {
	var last *partialCall
	for _, call := range slices.Backward(m.list) {
		if next.Index != nil && (call.index == nil || *call.index != *next.Index) {
			continue
		}
		if next.ID != "" && call.id == next.ID {
			return call
		}
		last = cmp.Or(last, call)
	}
	switch {
	case last == nil:
		return nil
	case next.ID != "" && (last.id != "" || next.Index == nil):
		return nil
	case next.Function.Name != "" && (next.Index == nil || last.isFollowedBy(next.Function)):
		return nil
	}
	return last
}

// isFollowedBy tells a second call at the same index from a server that repeats the name.
func (c *partialCall) isFollowedBy(next function) bool {
	if c.name != "" && c.name != next.Name {
		return true
	}
	return next.Arguments != "" && json.Valid(c.arguments)
}

// finish fills in what servers leave out.
func (m *callMerger) finish() error {
	m.list = slices.DeleteFunc(m.list, func(call *partialCall) bool {
		return call.name == "" && len(call.arguments) == 0
	})
	used := map[string]bool{"": true}
	for _, call := range m.list {
		if call.name == "" {
			return &Error{problem: malformed}
		}
		if used[call.id] {
			call.id = "call_" + rand.Text()
		}
		used[call.id] = true
		if len(bytes.TrimSpace(call.arguments)) == 0 {
			call.arguments = []byte("{}")
		}
	}
	return nil
}

// extras returns each call's extra_content by id, or nil if there is none.
func (m *callMerger) extras() map[string]json.RawMessage {
	extras := map[string]json.RawMessage{}
	for _, call := range m.list {
		if call.extra != nil {
			extras[call.id] = call.extra
		}
	}
	if len(extras) == 0 {
		return nil
	}
	return extras
}
