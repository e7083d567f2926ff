package tools

import (
	"context"
	"fmt"
	"strings"
)

// ContextItem is a chip as the context tools serve it.
type ContextItem struct {
	ID    string `json:"id"`
	Type  string `json:"type"`
	Label string `json:"ref"`
	// Parts is the chip's content, cut so that each part fits the model.
	Parts func() []string `json:"-"`
}

// The names of the tools that fetch chips on demand.
const (
	ListContextName    = "context_ListChatContext"
	ResolveContextName = "context_ResolveChatContext"
)

var listContext = New(ListContextName, Read, "List the context attached to this chat.",
	func(_ context.Context, env *Env, _ struct{}) (Result, error) {
		return Result{Summary: "Listed the context", Value: map[string]any{"context": append([]ContextItem{}, env.Context...)}}, nil
	})

type resolveArgs struct {
	ID   string `json:"contextElementId"`
	Part int    `json:"part,omitempty" jsonschema:"from 1"`
}

type resolveResult struct {
	ContextItem
	Part    int     `json:"part"`
	Parts   int     `json:"parts"`
	Content rawJSON `json:"content"`
}

type rawJSON string

func (r rawJSON) MarshalJSON() ([]byte, error) { return []byte(r), nil }

var resolveContext = New(ResolveContextName, Read, "The full content of a context element, one part at a time.",
	func(_ context.Context, env *Env, args resolveArgs) (Result, error) {
		var ids []string
		for _, item := range env.Context {
			if ids = append(ids, item.ID); item.ID != strings.TrimSpace(args.ID) {
				continue
			}
			parts, part := item.Parts(), max(args.Part, 1)
			if part > len(parts) {
				return Result{}, fmt.Errorf("%s has %d parts, not %d", item.ID, len(parts), part)
			}
			return Result{
				Summary: fmt.Sprintf("Read %s, part %d of %d", item.Label, part, len(parts)),
				Value:   resolveResult{item, part, len(parts), rawJSON(parts[part-1])},
			}, nil
		}
		return Result{}, fmt.Errorf("there is no context element %.60q; this chat has %v", args.ID, ids)
	})
