// Package order sorts short lists. Each type that slices.SortFunc is used with adds 20 kB of code to every tool.
package order

import "sort"

// Stable sorts list by compare, and keeps equal items in their order.
func Stable[T any](list []T, compare func(a, b T) int) {
	sort.SliceStable(list, func(i, j int) bool { return compare(list[i], list[j]) < 0 })
}
