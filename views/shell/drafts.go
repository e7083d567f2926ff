package shell

import "encoding/json"

// DraftsDocument is where Shell.Drafts is remembered.
const DraftsDocument = "drafts"

// Drafts holds what was typed into editors and not saved, by a key of the editor's, so that neither closing a sheet nor quitting loses it.
type Drafts map[string]json.RawMessage

// Draft fills value with the draft under a key, and reports whether there is one.
func (s *Shell) Draft(key string, value any) bool {
	return json.Unmarshal(s.Drafts[key], value) == nil
}

// KeepDraft remembers a draft.
func (s *Shell) KeepDraft(key string, value any) {
	s.Drafts[key], _ = json.Marshal(value) // drafts are plain data
	s.Remember(DraftsDocument, s.Drafts)
}

// DropDraft forgets a draft, if there is one.
func (s *Shell) DropDraft(key string) {
	if _, kept := s.Drafts[key]; kept {
		delete(s.Drafts, key)
		s.Remember(DraftsDocument, s.Drafts)
	}
}
