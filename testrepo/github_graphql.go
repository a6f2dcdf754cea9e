package testrepo

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
)

// object is a GraphQL object. A field is a value, an object, a connection, or
// a resolver that returns one of those or a refusal.
type (
	object     map[string]any
	resolver   func(arguments map[string]any) any
	connection struct {
		length int
		node   func(i int) object
	}
	refusal struct{ kind, message string }
)

var forbidden = refusal{"FORBIDDEN", "Resource not accessible by integration"}

func connect[T any](items []T, node func(int, T) object) connection {
	return connection{len(items), func(i int) object { return node(i, items[i]) }}
}

// execution is one run of one operation.
type execution struct {
	t         Owner
	fragments ast.FragmentDefinitionList
	variables map[string]any
	withheld  []string
	errors    []object
}

func (e *execution) selected(from object, selections ast.SelectionSet, path []any) object {
	result := object{}
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			result[s.Alias] = e.field(from, s, append(slices.Clip(path), s.Alias))
		case *ast.FragmentSpread:
			maps.Copy(result, e.selected(from, e.fragments.ForName(s.Name).SelectionSet, path))
		case *ast.InlineFragment:
			if from["__typename"] == s.TypeCondition {
				maps.Copy(result, e.selected(from, s.SelectionSet, path))
			}
		}
	}
	return result
}

func (e *execution) field(from object, field *ast.Field, path []any) any {
	value, known := from[field.Name]
	if !known {
		e.t.Errorf("the stand-in has no %v", path)
	}
	arguments := map[string]any{}
	for _, argument := range field.Arguments {
		arguments[argument.Name], _ = argument.Value.Value(e.variables) // the parser has checked the literals
	}
	if slices.Contains(e.withheld, field.Name) {
		value = forbidden
	}
	if resolve, ok := value.(resolver); ok {
		value = resolve(arguments)
	}
	if list, ok := value.(connection); ok {
		value = e.page(list, arguments, path)
	}
	switch v := value.(type) {
	case refusal:
		e.errors = append(e.errors, object{"type": v.kind, "message": v.message, "path": path})
		return nil
	case object:
		return e.selected(v, field.SelectionSet, path)
	case []object:
		nodes := make([]object, len(v))
		for i, node := range v {
			nodes[i] = e.selected(node, field.SelectionSet, append(slices.Clip(path), i))
		}
		return nodes
	}
	return value
}

// page cuts a connection as its arguments say. A cursor is a position.
func (e *execution) page(list connection, arguments map[string]any, path []any) object {
	first, last := number(arguments["first"]), number(arguments["last"])
	if size := first + last; size < 1 || size > 100 {
		e.t.Errorf("%v asks for a page of %d", path, size)
	}
	start := number(arguments["after"])
	end := min(start+first, list.length)
	if last > 0 {
		start, end = max(list.length-last, 0), list.length
	}
	var nodes []object
	for i := start; i < end; i++ {
		nodes = append(nodes, list.node(i))
	}
	return object{"nodes": nodes, "pageInfo": object{"hasNextPage": end < list.length, "endCursor": strconv.Itoa(end)}}
}

// number reads a literal, a variable or a cursor; null is 0.
func number(value any) int {
	n, _ := strconv.Atoi(fmt.Sprint(value))
	return n
}

// orNull is null for the zero value.
func orNull[T comparable](value T, present any) any {
	if value == *new(T) {
		return nil
	}
	return present
}
