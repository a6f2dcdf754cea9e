package shellguard

import (
	"slices"
	"strings"
)

// arguments are a program's, sorted as getopt does.
type arguments struct {
	flags    map[string][]string // the values of each, by its name with dashes
	operands []string
}

// usage tells which flags take a value, as a list of their names. One that
// ends in "?" takes a value only if it is attached.
type usage string

// parse takes flags from anywhere before "--".
func (u usage) parse(words []string) arguments {
	args := u.leading(words)
	rest := args.operands
	for args.operands = nil; len(rest) > 0 && !args.has("--"); {
		args.operands = append(args.operands, rest[0])
		rest = u.takeFlags(args.flags, rest[1:])
	}
	args.operands = append(args.operands, rest...)
	return args
}

// leading takes flags up to the first operand, as a program does that runs another.
func (u usage) leading(words []string) arguments {
	flags := map[string][]string{}
	return arguments{flags: flags, operands: u.takeFlags(flags, words)}
}

func (u usage) takeFlags(flags map[string][]string, words []string) (rest []string) {
	valued := strings.Fields(string(u))
	for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' && flags["--"] == nil {
		name, value, attached := strings.Cut(words[0], "=")
		if !strings.HasPrefix(name, "--") {
			name, value = takeCluster(flags, words[0], valued)
			attached = value != ""
		}
		if words = words[1:]; !attached && slices.Contains(valued, name) && len(words) > 0 {
			value, words = words[0], words[1:]
		}
		flags[name] = append(flags[name], value)
	}
	return words
}

// takeCluster notes the flags in a word such as -anm, and returns the last with what is attached to it.
func takeCluster(flags map[string][]string, word string, valued []string) (name, value string) {
	for i := 1; ; i++ {
		name, value = "-"+word[i:i+1], word[i+1:]
		if value == "" || slices.Contains(valued, name) || slices.Contains(valued, name+"?") {
			return name, value
		}
		flags[name] = append(flags[name], "")
	}
}

// which returns the first of the named flags that is given, or "".
func (a arguments) which(names ...string) string {
	for _, name := range names {
		if a.flags[name] != nil {
			return name
		}
	}
	return ""
}

func (a arguments) has(names ...string) bool { return a.which(names...) != "" }

// value returns the last value of a flag that goes by several names, or "".
func (a arguments) value(names ...string) string {
	if values := a.flags[a.which(names...)]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// operand returns the one at an index, or "".
func (a arguments) operand(i int) string {
	if i < len(a.operands) {
		return a.operands[i]
	}
	return ""
}

// after returns the operands that follow the first n.
func (a arguments) after(n int) []string { return a.operands[min(n, len(a.operands)):] }
