package policy

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Decode reads TOML into a struct. It refuses a key that the struct lacks and
// suggests the nearest one.
func Decode[T any](file, text string, into *T) error {
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := unknown.Errors[0].Key()
		return fault.New(BrokenCode, "%s:%d: unknown key %q", file, line, strings.Join(key, ".")).
			Try("%s", suggest(reflect.TypeFor[T](), key))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		file = fmt.Sprintf("%s:%d", file, line)
		// The library speaks of Go's types.
		if key := syntax.Key(); len(key) > 0 && strings.Contains(err.Error(), "cannot decode") {
			field, _ := walk(reflect.TypeFor[T](), key)
			err = fmt.Errorf("%s takes %s", strings.Join(key, "."), shapeOf(field))
		}
	}
	if err != nil {
		return fault.New(BrokenCode, "%s: %s", file, strings.TrimPrefix(err.Error(), "toml: ")).Try("mend %s", file)
	}
	return nil
}

// walk follows a dotted key through a struct as far as it is known, and returns
// the type that it reached and the parts that are left.
func walk(t reflect.Type, key toml.Key) (reflect.Type, toml.Key) {
	for ; len(key) > 0; key = key[1:] {
		inner, ok := keysOf(t)[strings.ToLower(key[0])]
		if !ok {
			break
		}
		t = inner
	}
	return t, key
}

func suggest(root reflect.Type, key toml.Key) string {
	table, unknown := walk(root, key)
	if len(unknown) == 0 {
		return "remove it"
	}
	if _, ok := keysOf(root)[unknown[0]]; ok {
		return fmt.Sprintf("move %q above the first [table]", unknown[0])
	}
	names := slices.Sorted(maps.Keys(keysOf(table)))
	if nearest := usertext.Nearest(unknown[0], names); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "the keys here are: " + strings.Join(names, ", ")
}

func shapeOf(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		return "tables, each under [[double brackets]]"
	case kind == reflect.Slice:
		return `a list of strings, like ["a", "b"]`
	case kind == reflect.String:
		return "a string in quotes"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Int:
		return "a number"
	}
	return "another kind of value"
}

func keysOf(t reflect.Type) map[string]reflect.Type {
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	keys := map[string]reflect.Type{}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if name := field.Tag.Get("toml"); name != "" && name != "-" {
				keys[name] = field.Type
			}
		}
	}
	return keys
}
