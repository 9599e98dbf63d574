// Package source passes the library's source from the root package, which embeds
// it, to the command, which compiles it for modules that do not depend on brisk.
package source

import "embed"

// Files holds go.mod, json, gensupport and what they import. It is empty unless
// the program imports the root package.
var Files embed.FS
