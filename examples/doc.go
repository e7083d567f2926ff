// Package examples shows how another Go module uses package agent. Its tests run the examples against a model server on loopback.
package examples
