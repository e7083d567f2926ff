package cycle

import "time"

// KeptSkips is how many of a cycle's wakings that reached no model are kept, and as many of its lines that belong to no run.
const KeptSkips = 1000

// prunePeriod is how often the older ones are dropped.
const prunePeriod = time.Hour

// prune drops the oldest of what cost nothing and did nothing. Only a model's call leads to an order, so no fill loses its receipt.
func (j Journal) prune() (dropped int64, err error) {
	if _, err = j.exec(`DELETE FROM cycle_runs WHERE id IN (SELECT id FROM (
		SELECT id, row_number() OVER (PARTITION BY cycle ORDER BY id DESC) AS age FROM cycle_runs
		WHERE ended AND NOT EXISTS (SELECT 1 FROM cycle_log WHERE run = cycle_runs.id AND kind IN (?, ?, ?))) WHERE age > ?)`, Model, Order, Fill, KeptSkips); err != nil {
		return 0, err
	}
	return j.exec(`DELETE FROM cycle_log WHERE run != 0 AND run NOT IN (SELECT id FROM cycle_runs) OR id IN (SELECT id FROM (
		SELECT id, row_number() OVER (PARTITION BY cycle ORDER BY id DESC) AS age FROM cycle_log WHERE run = 0) WHERE age > ?)`, KeptSkips)
}

// prune runs once a period while there are cycles. Only Tick calls it, so a replay keeps its whole log.
func (s *Service) prune() {
	period := s.now().Truncate(prunePeriod).Unix()
	if len(s.Snapshot().Cycles) == 0 || s.pruned.Swap(period) == period {
		return
	}
	dropped, err := s.Journal.prune()
	if s.report(err); dropped > 0 {
		s.logged.Add(1)
		s.changed()
	}
}
