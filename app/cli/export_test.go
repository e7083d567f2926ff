package cli

import "time"

// SetClock replaces the clock of the desks that the program opens.
func (p *Program) SetClock(now func() time.Time) { p.options.Now = now }
