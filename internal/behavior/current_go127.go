//go:build goexperiment.jsonv2 && go1.27 && !go1.28

package behavior

const current = go127
