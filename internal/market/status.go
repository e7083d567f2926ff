package market

// State says how far a live series can be trusted.
type State int

// The states of a live series.
const (
	// Loading means that the venue has not answered yet. Cached bars may be showing.
	Loading State = iota
	// Live means that data is arriving and no bar is missing.
	Live
	// Stale means that the venue is reachable, but data is overdue or bars are missing.
	Stale
	// Offline means that the venue cannot be reached, or refuses.
	Offline
	// Closed means that the market is shut, so no data is due.
	Closed
	// Static means that the source has no live data, as with a file.
	Static
)

func (s State) String() string {
	return [...]string{"Loading", "Live", "Stale", "Offline", "Closed", "File"}[s]
}

// Status describes a live series. The data's age is in Series.AsOf.
type Status struct {
	State State
	// Err is the failure behind Stale or Offline, worded for the trader.
	Err error
	// Warning is a failure that leaves the bars sound: the stream is down and
	// polling stands in for it, or older history did not load.
	Warning error
	// LoadingOlder is set while older history is being fetched, and Complete once there is no more.
	LoadingOlder, Complete bool
}
