module github.com/briskgo/brisk/bench

go 1.26.0

require (
	github.com/briskgo/brisk v0.0.0
	github.com/bytedance/sonic v1.15.5
	github.com/goccy/go-json v0.12.0
	github.com/klauspost/compress v1.20.5
	github.com/segmentio/encoding v0.5.4
	k8s.io/api v0.35.0
)

replace github.com/briskgo/brisk => ../
