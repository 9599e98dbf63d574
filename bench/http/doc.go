// Package http tests httpjson's adapters against the real frameworks, and
// measures the sample service beside the same one built on other libraries.
package http
