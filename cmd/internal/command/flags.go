package command

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
)

// flagSet binds flags straight to the fields of a request. In a flag's usage,
// a word in backticks names its value.
type flagSet struct{ flags []cli.Flag }

// setter takes each value of a flag as it was typed, never split on commas.
type setter func(string) error

func (s setter) Set(value string) error { return s(value) }
func (setter) String() string           { return "" }

// each declares a flag that calls set for every value given.
func (f *flagSet) each(name, usage string, set func(string) error) {
	f.flags = append(f.flags, &cli.GenericFlag{Name: name, Usage: usage, Value: setter(set)})
}

func (f *flagSet) text(into *string, name, usage string) {
	f.each(name, usage, func(value string) error {
		*into = value
		return nil
	})
}

// maybe declares a flag for which an empty value differs from none.
func maybe[T ~string](f *flagSet, into **T, name, usage string) {
	f.each(name, usage, func(value string) error {
		*into = new(T(value))
		return nil
	})
}

func (f *flagSet) list(into *[]string, name, usage string) {
	f.each(name, usage+" (repeatable)", func(value string) error {
		*into = append(*into, value)
		return nil
	})
}

func (f *flagSet) toggle(into *bool, name, usage string) {
	f.flags = append(f.flags, &cli.BoolFlag{Name: name, Usage: usage, Destination: into})
}

func (f *flagSet) number(into *int, name, usage string) {
	f.each(name, usage, func(value string) (err error) {
		if *into, err = strconv.Atoi(value); err != nil || *into < 0 {
			return errors.New("it takes a whole number, 0 or more")
		}
		return nil
	})
}

// age declares a flag for a length of time, which may be in days or weeks.
func (f *flagSet) age(into *time.Duration, name, usage string) {
	f.each(name, usage, func(value string) (err error) {
		hours := time.Duration(1)
		if number, ok := strings.CutSuffix(value, "d"); ok {
			value, hours = number+"h", 24
		} else if number, ok := strings.CutSuffix(value, "w"); ok {
			value, hours = number+"h", 7*24
		}
		length, err := time.ParseDuration(value)
		if *into = length * hours; err != nil || *into/hours != length || length < 0 {
			return errors.New("it takes a time such as 90m, 6h, 2d or 1w")
		}
		return nil
	})
}

func (f *flagSet) lookup(name string) cli.DocGenerationFlag {
	for _, flag := range f.flags {
		if documented, ok := flag.(cli.DocGenerationFlag); ok && slices.Contains(flag.Names(), name) {
			return documented
		}
	}
	return nil
}

func (f *flagSet) names() []string {
	var names []string
	for _, flag := range f.flags {
		names = append(names, flag.Names()...)
	}
	return names
}
