//go:build !linux

package pricefile

func adviseHugePages[T any]([]T) {}
