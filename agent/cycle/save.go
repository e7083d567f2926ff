package cycle

import (
	"context"
	"errors"
	"os"
	"strings"
)

// Saving says how a cycle is saved. A new one may not take another's name, and one that is not paused starts at once.
type Saving struct{ New, Paused bool }

// Vet returns a cycle's definition, with any mistake that would keep it from being saved. A venue that cannot be reached is none.
func (s *Service) Vet(ctx context.Context, folder Folder, name, text string, isNew bool) Definition {
	d := Parse(strings.TrimSpace(name), text)
	if d.CheckNames(ctx, s.Assistant); d.Err != nil {
		return d
	}
	if wrong, is := errors.AsType[mistake](d.checkSymbols(ctx, s.Scope().Market)); is {
		d.fail(wrong)
	}
	d.Err = folder.refuses(d, isNew)
	return d
}

// Save checks a cycle's text and writes it to a folder.
func (s *Service) Save(ctx context.Context, folder Folder, name, text string, how Saving) error {
	d := s.Vet(ctx, folder, name, text, how.New)
	if err := errors.Join(d.Err, ctx.Err()); err != nil {
		return err
	}
	// The pause is on record before the file is, so that it cannot wake in between.
	const why = "not started yet"
	var err error
	standing, known := s.Snapshot().Find(d.Name)
	if how.Paused && !known {
		err = s.Journal.save(d.Name, state{Paused: why})
	} else if how.Paused && standing.Paused == "" {
		err = s.Pause(d.Name, "by you")
	}
	if err == nil {
		err = folder.Save(d, how.New)
	}
	if err != nil {
		return err
	}
	defer s.Wake()
	s.Reload(context.WithoutCancel(ctx))
	if standing, _ = s.Snapshot().Find(d.Name); standing.Paused != "" && !how.Paused {
		return s.Resume(d.Name)
	}
	return nil
}

// Delete removes a cycle's file. Its log and receipts stay.
func (s *Service) Delete(ctx context.Context, folder Folder, name string) error {
	err := s.change(name, func(m *member) { name, m.state = m.Name, state{} })
	if err == nil {
		err = os.Remove(folder.Path(name))
	}
	s.Reload(ctx)
	return err
}
