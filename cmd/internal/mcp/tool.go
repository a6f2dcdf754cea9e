package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// tool is one command, or several that share their arguments. The list of tools
// is in every prompt that a model reads, so it is kept small.
type tool struct {
	name, purpose string
	readOnly      bool
	commands      []command
}

// command is a use case with the struct that holds its arguments.
type command struct {
	name  string
	input reflect.Type
	run   func(ctx context.Context, flow *gitflow.Flow, input any) (any, error)
}

func does[In any](name string, run func(context.Context, *gitflow.Flow, In) (any, error)) command {
	return command{name, reflect.TypeFor[In](), func(ctx context.Context, flow *gitflow.Flow, input any) (any, error) {
		return run(ctx, flow, *input.(*In))
	}}
}

// schema is the part of JSON Schema that every agent understands. The SDK would
// infer a larger one, with unions of types that some agents reject.
type schema struct {
	Type       string            `json:"type"`
	Enum       []string          `json:"enum,omitempty"`
	Items      *schema           `json:"items,omitempty"`
	Properties map[string]schema `json:"properties,omitempty"`
	Required   []string          `json:"required,omitempty"`
}

func schemaOf(t reflect.Type) schema {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Slice:
		return schema{Type: "array", Items: new(schemaOf(t.Elem()))}
	case reflect.Bool:
		return schema{Type: "boolean"}
	case reflect.Int:
		return schema{Type: "integer"}
	default:
		return schema{Type: "string"}
	}
}

// arguments describes a command's arguments, by name.
func (c command) arguments() map[string]schema {
	arguments := map[string]schema{"dir": {Type: "string"}}
	for _, field := range reflect.VisibleFields(c.input) {
		if name := field.Tag.Get("json"); name != "" {
			arguments[name] = schemaOf(field.Type)
		}
	}
	return arguments
}

func (t tool) commandNames() []string {
	names := make([]string, len(t.commands))
	for i, c := range t.commands {
		names[i] = c.name
	}
	return names
}

func (t tool) describe() *sdk.Tool {
	input := schema{Type: "object", Properties: map[string]schema{}}
	for _, c := range t.commands {
		maps.Copy(input.Properties, c.arguments())
	}
	if len(t.commands) > 1 {
		input.Properties["command"], input.Required = schema{Type: "string", Enum: t.commandNames()}, []string{"command"}
	}
	described := &sdk.Tool{Name: t.name, Description: t.purpose, InputSchema: input}
	if t.readOnly {
		described.Annotations = &sdk.ToolAnnotations{ReadOnlyHint: true}
	}
	return described
}

// read picks the command that a call names and holds the call to that command's
// own arguments, so that none is dropped in silence.
func (t tool) read(arguments json.RawMessage) (run func(context.Context, *gitflow.Flow) (any, error), dir string, err error) {
	var given map[string]json.RawMessage
	var common struct{ Command, Dir string }
	if err := decode(arguments, &given, &common); err != nil {
		return nil, "", err
	}
	c := t.commands[0]
	if len(t.commands) > 1 {
		if err := ticket.Choose("command", &common.Command, t.commandNames()); err != nil {
			return nil, "", err
		}
		c = t.commands[slices.Index(t.commandNames(), common.Command)]
		delete(given, "command")
	}
	known := c.arguments()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, ok := known[name]; !ok && string(given[name]) != "null" {
			return nil, "", fault.Usage("%s takes no argument %.80q", c.name, name).Try("it takes: %s", strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	}
	input := reflect.New(c.input).Interface()
	run = func(ctx context.Context, flow *gitflow.Flow) (any, error) { return c.run(ctx, flow, input) }
	return run, common.Dir, decode(arguments, input)
}

func decode(arguments json.RawMessage, into ...any) error {
	if len(arguments) == 0 {
		return nil
	}
	for _, target := range into {
		err := json.Unmarshal(arguments, target)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			name := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
			return fault.Usage("%s has the wrong type: %s in place of %s", strings.ToLower(name), wrong.Value, schemaOf(wrong.Type).Type)
		} else if err != nil {
			return fault.Usage("the arguments are no JSON object")
		}
	}
	return nil
}
