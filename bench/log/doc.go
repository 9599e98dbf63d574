// Package log times slogjson beside other handlers for log/slog.
package log
