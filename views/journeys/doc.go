// Package journeys holds only tests. Each file follows one piece of a trader's work from start to end through the window,
// with loopback servers for venues, models and research, and a clock that the test moves.
package journeys
