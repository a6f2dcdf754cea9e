package main

import "testing"

func TestRuns(t *testing.T) { runScripts(t, "runs") }

func TestSkills(t *testing.T) { runScripts(t, "skills") }
