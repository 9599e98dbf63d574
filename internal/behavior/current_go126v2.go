//go:build goexperiment.jsonv2 && !go1.27

package behavior

const current = go126v2
