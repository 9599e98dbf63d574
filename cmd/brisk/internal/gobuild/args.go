package gobuild

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Line is a command line of go build, install, run or test, taken apart.
type Line struct {
	Verb     string
	Dir      string // the value of -C
	Flags    Flags  // go's own
	Packages []string
	Tail     []string // what follows: the arguments of the program or the tests
	Options

	onlyGoFlags bool // no flag is taken for one of the Options
}

// Options are the flags that brisk adds to go's. They need two dashes, since go test has
// a -skip of its own.
type Options struct {
	Skip       []string
	Report     bool
	UntestedGo bool
}

// A Flag is a flag of the go command. A boolean one that stood alone has the value "true".
type Flag struct{ Name, Value string }

func (f Flag) String() string { return "-" + f.Name + "=" + f.Value }

// Flags are in the order of the command line, where the last of a name counts.
type Flags []Flag

// Get returns the value of a flag, or "" if it is not set.
func (flags Flags) Get(name string) string {
	for _, f := range slices.Backward(flags) {
		if f.Name == name {
			return f.Value
		}
	}
	return ""
}

// Only returns the flags that have one of the names.
func (flags Flags) Only(names ...string) Flags {
	return slices.DeleteFunc(slices.Clone(flags), func(f Flag) bool { return !slices.Contains(names, f.Name) })
}

// Without returns the flags that have none of the names.
func (flags Flags) Without(names ...string) Flags {
	return slices.DeleteFunc(slices.Clone(flags), func(f Flag) bool { return slices.Contains(names, f.Name) })
}

// Args returns the flags as arguments.
func (flags Flags) Args() []string {
	args := make([]string, len(flags))
	for i, f := range flags {
		args[i] = f.String()
	}
	return args
}

// The go command's flags, which must be known to tell their values from packages.
var (
	buildSwitches = strings.Fields("a asan buildvcs c cover json linkshared modcacherw msan n race trimpath work x")
	buildSettings = strings.Fields(`C asmflags buildmode compiler covermode coverpkg debug-actiongraph debug-runtime-trace
		debug-trace exec gccgoflags gcflags installsuffix ldflags mod modfile o overlay p pgo pkgdir tags toolexec vet`)
	testSwitches = strings.Fields("artifacts benchmem failfast fullpath short v")
	testSettings = strings.Fields(`bench benchtime blockprofile blockprofilerate count coverprofile cpu cpuprofile fuzz
		fuzzminimizetime fuzztime list memprofile memprofilerate mutexprofile mutexprofilefraction outputdir parallel
		run shuffle skip timeout trace`)
)

// TestFlags names the flags that go test hands to a test's binary.
var TestFlags = slices.Concat(testSwitches, testSettings)

// Parse takes apart the arguments that follow the verb, by the go command's rules.
func Parse(verb string, args []string) (*Line, error) {
	l := &Line{Verb: verb}
	return l, l.parse(args)
}

func (l *Line) parse(args []string) error {
	if l.Verb == "test" {
		return l.parseTest(args)
	}
	return l.parseBuild(args)
}

// parseBuild reads flags up to the first package.
func (l *Line) parseBuild(args []string) (err error) {
	for len(args) > 0 && isFlag(args[0]) {
		if args[0] == "--" {
			args = args[1:]
			break
		}
		args, err = l.takeFlag(args)
		if err != nil {
			return err
		}
	}
	l.Packages = args
	if l.Verb == "run" && len(args) > 0 { // some files or one package, and then the program's arguments
		n := 0
		for n < len(args) && strings.HasSuffix(args[n], ".go") {
			n++
		}
		n = max(n, 1)
		l.Packages, l.Tail = args[:n], args[n:]
	}
	return nil
}

// parseTest reads flags before and after the packages. A flag that go does not know is
// the test's own, and no package can follow it.
func (l *Line) parseTest(args []string) (err error) {
	packagesEnded, mayBeValue := false, false
	for len(args) > 0 {
		arg := args[0]
		name, _, hasValue := splitFlag(arg)
		isValue := mayBeValue && !isFlag(arg)
		mayBeValue = false
		switch {
		case isValue:
			l.Tail, args = append(l.Tail, arg), args[1:]
		case !isFlag(arg) && !packagesEnded:
			l.Packages, args = append(l.Packages, arg), args[1:]
		case !isFlag(arg) || arg == "--" || name == "args":
			l.Tail = append(l.Tail, args...)
			return nil
		case l.isOption(arg) || isGoFlag(name):
			packagesEnded = packagesEnded || len(l.Packages) > 0
			args, err = l.takeFlag(args)
			if err != nil {
				return err
			}
		default:
			packagesEnded, mayBeValue = true, !hasValue
			l.Tail, args = append(l.Tail, arg), args[1:]
		}
	}
	return nil
}

// takeFlag records the flag at the start of args, and returns what follows it.
func (l *Line) takeFlag(args []string) (rest []string, err error) {
	arg, rest := args[0], args[1:]
	name, value, hasValue := splitFlag(arg)
	switch {
	case hasValue:
	case !slices.Contains(buildSettings, name) && !slices.Contains(testSettings, name):
		value = "true"
	case len(rest) == 0:
		return nil, fmt.Errorf("flag needs an argument: %s", arg)
	default:
		value, rest = rest[0], rest[1:]
	}
	switch {
	case l.isOption(arg):
		err = l.set(name, value)
	case name == "C":
		l.Dir = value
	default:
		l.Flags = append(l.Flags, Flag{name, value})
	}
	return rest, err
}

func (o *Options) set(name, value string) (err error) {
	switch name {
	case "skip":
		o.Skip = append(o.Skip, strings.Split(value, ",")...)
	case "report":
		o.Report, err = strconv.ParseBool(value)
	case "untested-go":
		o.UntestedGo, err = strconv.ParseBool(value)
	}
	if err != nil {
		return fmt.Errorf("--%s takes true or false, not %q", name, value)
	}
	return nil
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

func (l *Line) isOption(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return !l.onlyGoFlags && (name == "--skip" || name == "--report" || name == "--untested-go")
}

func isGoFlag(name string) bool {
	return slices.Contains(buildSwitches, name) || slices.Contains(buildSettings, name) || slices.Contains(TestFlags, name)
}

// splitFlag also drops the prefix from a flag such as -test.run, which go takes for -run.
func splitFlag(arg string) (name, value string, hasValue bool) {
	name, value, hasValue = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(arg, "-"), "-"), "=")
	if short := strings.TrimPrefix(name, "test."); slices.Contains(TestFlags, short) {
		name = short
	}
	return name, value, hasValue
}

// splitWords splits a value such as GOFLAGS as go does: at white space, except within a
// word that is quoted as a whole. There are no escapes.
func splitWords(s string) (words []string, err error) {
	const space = " \t\r\n"
	for {
		s = strings.TrimLeft(s, space)
		if s == "" {
			return words, nil
		}
		var word string
		if quote := s[:1]; quote == `"` || quote == "'" {
			var closed bool
			word, s, closed = strings.Cut(s[1:], quote)
			if !closed {
				return nil, errors.New("unterminated " + quote + " string")
			}
		} else {
			end := strings.IndexAny(s+" ", space)
			word, s = s[:end], s[end:]
		}
		words = append(words, word)
	}
}

// joinWords is the reverse of [splitWords].
func joinWords(words ...string) (string, error) {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case !strings.Contains(word, "'"):
			quoted[i] = "'" + word + "'"
		case !strings.Contains(word, `"`):
			quoted[i] = `"` + word + `"`
		default:
			return "", fmt.Errorf("go cannot be given %s, which has both kinds of quotation mark", word)
		}
	}
	return strings.Join(quoted, " "), nil
}
