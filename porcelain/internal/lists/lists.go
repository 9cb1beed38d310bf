// Package lists has two helpers that the slices package lacks.
package lists

import "slices"

// AppendNew appends each of the values that the list does not have yet.
func AppendNew[T comparable](items []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// Latest returns the last n items, or all of them if there are fewer.
func Latest[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }
