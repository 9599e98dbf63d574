package behavior

// The rows for log/slog's JSON handler. They follow the release alone, so a build
// with GOEXPERIMENT=nojsonv2 has them too.
const (
	// LogDropsEmptyGroup says that a value which resolves to a group with no
	// attributes does not count as filling the group around it, which is then left
	// out. Otherwise that group is written as {}.
	LogDropsEmptyGroup = logRelease&go128 != 0

	// LogIgnoresUnnamedGroup says that a handler's WithGroup("") does nothing.
	// Otherwise it opens an object under the empty key.
	LogIgnoresUnnamedGroup = logRelease&go128 != 0
)
