package listing

import (
	"regexp"
	"strings"
	"sync"
)

// reference is a tool's or a resource's id, which names it in one namespace only.
var reference = regexp.MustCompile(`([\w-]+)/(?:tool|resource)/([\w-]+)`)

// mentions is what a text names.
type mentions struct {
	references map[[2]string]bool // by namespace and name
	prose      string             // the words of the rest, with a space before and after each
}

func readMentions(text string) mentions {
	m := mentions{references: map[[2]string]bool{}, prose: spacedWords(reference.ReplaceAllString(text, " "))}
	for _, match := range reference.FindAllStringSubmatch(text, -1) {
		m.references[[2]string{match[1], match[2]}] = true
	}
	return m
}

var word = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\pL\pN_]+`)
})

func spacedWords(text string) string {
	return " " + strings.Join(word().FindAllString(text, -1), " ") + " "
}

func (m mentions) has(name string) bool {
	return name != "" && strings.Contains(m.prose, spacedWords(name))
}

// hasMember reports whether the member's namespace, in any case, or one of its tools is named.
func (m mentions) hasMember(member Member) bool {
	namespace, _, _ := strings.Cut(member.ID, ".")
	named, _ := m.split([]Member{member})
	return named != nil || strings.Contains(strings.ToLower(m.prose), spacedWords(strings.ToLower(namespace)))
}

// split tells the tools that are named from the others. To name a resource is to name its queries.
func (m mentions) split(members []Member) (named, others []*Tool) {
	for _, member := range members {
		namespace, _, _ := strings.Cut(member.ID, ".")
		names := func(name string) bool { return m.references[[2]string{namespace, name}] || m.has(name) }
		for i := range member.Tools {
			if tool := &member.Tools[i]; names(tool.Name) || names(tool.Resource) {
				named = append(named, tool)
			} else {
				others = append(others, tool)
			}
		}
	}
	return named, others
}
