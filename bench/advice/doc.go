// Package advice holds a before-and-after benchmark for each piece of advice
// that brisk vet gives. Each benchmark is named after its check, and a test
// holds both sides to the same result.
package advice
