// Package sample holds the small valid files that rule examples are edits of.
package sample

import (
	"maps"
	"strings"

	"github.com/flowvet/flowvet/rules"
)

// File is a valid file at its place in a catalog.
type File struct {
	Path, Text string
	With       map[string]string // the files that it needs around it
}

// Edit is an example that shows text, and is the file with text in place of the first old.
func (f File) Edit(old, text string) rules.Example {
	return rules.Example{Path: f.Path, Base: f.Text, Replaces: old, Text: text, With: f.With}
}

// Show is an example that shows a part of the file as it is.
func (f File) Show(part string) rules.Example { return f.Edit(part, part) }

// Whole is an example that replaces all of the file.
func (f File) Whole(text string) rules.Example {
	return rules.Example{Path: f.Path, Text: text, With: f.With}
}

// Changed returns the file with an edit that an example needs but does not show.
func (f File) Changed(old, text string) File {
	if !strings.Contains(f.Text, old) {
		panic("sample: " + f.Path + " has no " + old)
	}
	f.Text = strings.Replace(f.Text, old, text, 1)
	return f
}

// Beside returns the file with more files around it.
func (f File) Beside(others ...File) File {
	f.With = maps.Collect(maps.All(f.With))
	for _, other := range others {
		f.With[other.Path] = other.Text
	}
	return f
}

// Schema is a provider's schema with one tool.
var Schema = File{Path: "providers/tidewatch/tides.mjs", Text: `export const main = {
    namespace: 'tidewatch',
    name: 'Tides',
    description: 'Tide tables for North Sea ports.',
    version: '4.0.0',
    docs: [ 'https://tidewatch.example/docs' ],
    termsOfService: 'https://tidewatch.example/terms',
    root: 'https://api.tidewatch.example',
    requiredServerParams: [],
    tools: {
        getTides: {
            method: 'GET',
            path: '/ports/{{port}}/tides',
            description: 'High and low water at one port.',
            parameters: [
                { position: { key: 'port', value: '{{USER_PARAM}}', location: 'insert' }, z: { primitive: 'string()', options: [] } }
            ],
            output: { mimeType: 'application/json', schema: { type: 'object' } },
            tests: [
                { _description: 'An estuary port', port: 'cuxhaven' },
                { _description: 'An island port', port: 'helgoland' },
                { _description: 'A Dutch port', port: 'delfzijl' }
            ]
        }
    }
}
`}

// Definition is a selection's definition with one member and no skills.
var Definition = File{Path: "selections/coast/selection.json", Text: `{
    "selectionId": "coast",
    "namespace": "coast",
    "name": "Coastal passage",
    "version": "flowmcp/4.0.0",
    "description": "Tides, weather and berths along the coast.",
    "whenToUse": "Use when planning a call at a coastal port.",
    "personaIds": ["decision-maker--harbour-master"],
    "members": [{ "schemaId": "tidewatch.tides" }],
    "skills": []
}
`}

// About is that selection's About.
var About = File{Path: "selections/coast/resources/about/coast-about.md", Text: `# Coastal passage

## Identity
Tides, weather and berths along the coast.

## Shared Lists
Ports are named by UN/LOCODE.

## Conventions
Times are in UTC, and heights in metres.

## Forbidden Conventions
No local time without an offset.

## Use Cases
Choosing an arrival time.

## Personas Reference and Lens
harbour-master is a lens over decision-maker.

## Aging Rule
Review after 90 days.
`}

// Skill is a skill of that selection.
func Skill(name, level, content string) File {
	return File{Path: "selections/coast/skills/" + name + "/" + name + ".mjs", Text: `export const skill = {
    name: '` + name + `',
    version: 'flowmcp/4.0.0',
    type: 'selection',
    level: '` + level + `',
    description: 'Guides a harbour master through a port call.',
    whenToUse: 'Use before a ship is due.',
    requires: { tools: [], resources: [], external: [] },
    input: [],
    output: 'A short plan.',
    content: '` + content + `'
}
`}
}

// Bound returns the first skill beside the others, and a definition that binds them all.
func Bound(skills ...File) File {
	var files []string
	for _, skill := range skills {
		files = append(files, `"`+strings.TrimPrefix(skill.Path, "selections/coast/")+`"`)
	}
	return skills[0].Beside(skills[1:]...).Beside(Definition.Changed(`"skills": []`, `"skills": [`+strings.Join(files, ", ")+`]`))
}
