package replayview

import (
	"context"
	"slices"

	"wick/agent/cycle"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/shell"
)

// aside holds the replays that wait behind the Replay button, newest last. It is touched only on the UI thread.
var aside []*sheet

// resume brings back the replay that was last set aside, and reports whether there was one.
func resume(sh *shell.Shell) bool {
	if aside = slices.DeleteFunc(aside, func(s *sheet) bool { return s.shell != sh }); len(aside) == 0 {
		return false
	}
	s := aside[len(aside)-1]
	aside = aside[:len(aside)-1]
	s.present()
	return true
}

// present puts the replay in front.
func (s *sheet) present() {
	sh := s.shell
	s.Sheet = sh.Sheet("Replay · scratch account · "+s.table.Scope().Symbol.Name(), 4000, 3000, s.content)
	s.content.Refresh() // the theme may have changed while it was aside
	s.OnDismiss, s.OnClosed = s.askToEnd, sh.OnSync(func() {
		proposes := slices.ContainsFunc(sh.Cycles.Snapshot().Cycles, cycle.Status.Waits)
		if kit.Show(s.waiting, proposes || len(sh.Account().Cards)+len(sh.Approvals()) > 0) {
			s.Relayout()
		}
	})
	sh.Canvas().Focus(s.step)
}

// setAside uncovers the window, sheets under the replay included, and keeps the replay as it stands.
func (s *sheet) setAside() {
	s.setPlaying(false)
	s.Close()
	aside = append(aside, s)
	for range s.shell.Canvas().Overlays().List() {
		kit.Escape(s.shell.Canvas())
	}
	s.shell.Say("The replay is set aside; press Replay to go on with it")
	s.shell.Sync()
}

// askToEnd ends the replay at once unless the trader has traded in it.
func (s *sheet) askToEnd() {
	if account := s.shown.account; account == nil || len(s.shown.marks.Fills)+len(account.Orders) == 0 {
		s.end()
		return
	}
	s.setPlaying(false)
	dialogs.Confirm(s.shell, "End this replay?", "Its trades and its scorecard are not kept. To come back to it, cancel and press Set aside.", "End the replay", s.end)
}

func (s *sheet) end() {
	s.setPlaying(false)
	s.ended = true
	s.Close()
	s.shell.Try("", func(context.Context) error {
		s.table.Lock()
		defer s.table.Unlock()
		s.table.Close()
		return nil
	})
}
