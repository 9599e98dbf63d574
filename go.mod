module github.com/briskgo/brisk

go 1.26.0

// Every user inherits these as lower bounds, so each is the oldest version that
// works and has no known advisory. pgx, compress and x/text are held up by
// advisories, and x/tools by the export data of Go 1.28. The other x/ modules
// are what those require.
require (
	github.com/cenkalti/backoff/v5 v5.0.2
	github.com/gofrs/flock v0.12.1
	github.com/google/pprof v0.0.0-20230207041349-798e818bf904
	github.com/jackc/pgx/v5 v5.14.1
	github.com/klauspost/compress v1.18.7
	github.com/schollz/progressbar/v3 v3.14.1
	github.com/spf13/cobra v1.6.1
	golang.org/x/mod v0.41.0
	golang.org/x/perf v0.0.0-20240305160248-5eefbfdba9dd
	golang.org/x/sync v0.23.0
	golang.org/x/sys v0.48.0
	golang.org/x/term v0.14.0
	golang.org/x/text v0.41.0
	golang.org/x/tools v0.50.0
)

require (
	github.com/aclements/go-moremath v0.0.0-20210112150236-f10218a38794 // indirect
	github.com/inconshreveable/mousetrap v1.0.1 // indirect
	github.com/jackc/pgpassfile v1.0.0 // indirect
	github.com/jackc/pgservicefile v0.0.0-20240606120523-5a60cdf6a761 // indirect
	github.com/jackc/puddle/v2 v2.2.4 // indirect
	github.com/mitchellh/colorstring v0.0.0-20190213212951-d06e56a500db // indirect
	github.com/rivo/uniseg v0.4.4 // indirect
	github.com/spf13/pflag v1.0.5 // indirect
)
