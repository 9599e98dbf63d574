//go:build !go1.28

package behavior

// logRelease is the column for log/slog, whose groups are alike in 1.26 and 1.27.
const logRelease = go127
