// Package lists has the helpers that the slices package lacks.
package lists

import "slices"

// AppendNew appends each of the values that the list does not have yet.
func AppendNew[T comparable](items []T, more ...T) []T {
	if len(more) == 1 && slices.Contains(items, more[0]) {
		return items
	} else if len(more) <= 1 {
		return append(items, more...)
	}
	has := Set(items)
	for _, item := range more {
		if !has[item] {
			items, has[item] = append(items, item), true
		}
	}
	return items
}

// Latest returns the last n items, or all of them if there are fewer.
func Latest[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

// Set returns a map that is true for each of the items.
func Set[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// As converts a list from one kind of string to another.
func As[To, From ~string](items []From) (converted []To) {
	for _, item := range items {
		converted = append(converted, To(item))
	}
	return converted
}
