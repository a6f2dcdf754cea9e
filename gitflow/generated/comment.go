package generated

import (
	"path"
	"slices"
	"strings"
)

// syntax is how a kind of file writes comments.
type syntax struct {
	lines  []string
	blocks [][2]string
	// preambles start lines that may come before the header, such as "<?php".
	preambles []string
}

var (
	markup = [2]string{"<!--", "-->"}
	// In prose "#" is a heading and "--" a dash.
	prose = syntax{blocks: [][2]string{markup, {"{/*", "*/}"}}, lines: []string{"[//]: #", ".. "}}
	// In C and its kin "#" and "%" start code.
	preprocessed = syntax{lines: []string{"//"}, blocks: [][2]string{{"/*", "*/"}}, preambles: []string{"#pragma"}}
	code         = syntax{
		lines: []string{"//", "#", "--", ";", "%", `.\"`, "' ", "'-", "! ", "REM ", "dnl "},
		blocks: [][2]string{
			{"/*", "*/"}, markup, {`"""`, `"""`}, {"'''", "'''"}, {"(*", "*)"}, {"{-", "-}"},
			{"--[[", "]]"}, {"<#", "#>"}, {"=begin", "=end"}, {"{#", "#}"},
		},
		preambles: []string{"<?", "<!DOCTYPE", "<!doctype", `"use `, "'use ", "declare(", "@charset", "@echo", "---"},
	}
)

func syntaxOf(name string) syntax {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown", ".mdx", ".rst", ".adoc":
		return prose
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".m", ".mm", ".x", ".y", ".l":
		return preprocessed
	}
	return code
}

// leadingComment returns the text of the comments that come before any code,
// a line at a time, without comment marks, borders or blank lines.
func leadingComment(name, head string) string {
	style := syntaxOf(name)
	var comment strings.Builder
	var previous string
	for rest := strings.TrimPrefix(head, "\uFEFF"); ; {
		var text string
		var ok bool
		if text, rest, ok = style.cutComment(strings.TrimSpace(rest)); !ok {
			return comment.String()
		}
		for line := range strings.SplitSeq(text, "\n") {
			line = strings.Trim(line, " \t\r/*#;%!=~|-")
			switch {
			case line == "":
			case continues(previous, line):
				comment.WriteString(" " + line)
			default:
				comment.WriteString("\n" + line)
			}
			previous = line
		}
	}
}

// continues reports whether a line carries on a sentence that was wrapped.
func continues(previous, line string) bool {
	const sentenceWords = 5 // fewer are a directive or a title
	lower := func(c byte) bool { return 'a' <= c && c <= 'z' }
	return strings.Count(previous, " ") >= sentenceWords-1 && lower(previous[len(previous)-1]) && lower(line[0])
}

// cutComment takes one comment or preamble off the start of source.
func (s syntax) cutComment(source string) (text, rest string, ok bool) {
	for _, block := range s.blocks {
		if inside, ok := strings.CutPrefix(source, block[0]); ok {
			text, rest, _ = strings.Cut(inside, block[1])
			return text, rest, true
		}
	}
	if after, ok := strings.CutPrefix(source, "<?php"); ok {
		return "", after, true
	}
	line, rest, _ := strings.Cut(source, "\n")
	for _, mark := range s.lines {
		if text, ok := strings.CutPrefix(line, mark); ok {
			return text, rest, true
		}
	}
	return "", rest, slices.ContainsFunc(s.preambles, func(start string) bool { return strings.HasPrefix(line, start) })
}
