package main

import "testing"

func TestTeams(t *testing.T) { runScripts(t, "teams") }
