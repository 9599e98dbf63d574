package json

// The output of "brisk gen" imports this package. Importing it here has "go mod
// vendor" copy it before there is any such output.
import _ "github.com/briskgo/brisk/gensupport"
