package compat

// Streamed holds the settings that a type's streaming methods can observe.
type Streamed struct {
	Quoted        bool // the field has the "string" option
	NoHTMLEscape  bool
	UseNumber     bool
	RejectUnknown bool
}
