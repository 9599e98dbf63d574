//go:build !goexperiment.jsonv2

package behavior

const current = go126
