//go:build !race && !briskpoison

package arena

// Poisoning reports whether Reset spoils memory instead of using it again.
const Poisoning = false
