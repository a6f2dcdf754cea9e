package gitflow

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"strings"
)

// Setting is one value in force and where it comes from.
type Setting struct {
	Key    string          `json:"key"`
	Value  json.RawMessage `json:"value"`
	Origin string          `json:"origin"`
}

// Settings returns the policy where the caller stands, then this clone's own settings.
func (f *Flow) Settings(ctx context.Context) ([]Setting, error) {
	project, err := f.Project()
	if err != nil {
		return nil, err
	}
	var settings []Setting
	add := func(key string, value any, origin string) {
		var encoded strings.Builder
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // every setting has a JSON form
		text := strings.TrimSpace(encoded.String())
		if text == "null" {
			text = "[]"
		}
		settings = append(settings, Setting{Key: key, Value: json.RawMessage(text), Origin: cmp.Or(origin, "default")})
	}
	for field, value := range reflect.ValueOf(*project).Fields() {
		if key := field.Tag.Get("toml"); key != "-" && project.States(key) {
			add(key, value.Interface(), project.File())
		} else if key != "-" {
			add(key, value.Interface(), "")
		}
	}

	origin := func(key string) string {
		answer, _ := f.Repo.Run(ctx, "config", "-z", "--show-origin", "--get", key) // it fails for a key that is not set
		place, _, _ := strings.Cut(answer, "\x00")
		return strings.TrimPrefix(place, "file:")
	}
	remote, err := f.Store.Remote(ctx)
	add("flowt.remote", cmp.Or(remote.Name, "none"), origin("flowt.remote"))
	add("flowt.binary", f.Repo.Config.Get("flowt.binary"), origin("flowt.binary"))
	return settings, err
}
