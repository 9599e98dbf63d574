//go:build briskpoison

package pool

// Poisoning reports whether [Put] overwrites memory instead of recycling it.
const Poisoning = true
