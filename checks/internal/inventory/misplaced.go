package inventory

import (
	"fmt"

	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Misplaced explains an id that is missing only because its schema's folder is not named as its namespace.
// For any other id it is empty.
func (s Scope) Misplaced(id ID) string {
	if where, _ := s.Missing(id); where == "" || id.Owner == "" {
		return ""
	}
	folder := misplacedIn(s.resolver, s.Root)[id]
	if folder == "" {
		return ""
	}
	return fmt.Sprintf("the %s %s cannot be found, as its schema is in the folder %s and has the namespace %s; give the two the same name",
		id.Type, source.Quote(id.Name), source.Quote("providers/"+folder), source.Quote(id.Owner))
}

// misplacedIn gives the folder of each id whose namespace has another name. It reads the whole catalog.
func misplacedIn(r *catalog.Resolver, root string) map[ID]string {
	type key string
	return catalog.Memo(r, key(root), func(r *catalog.Resolver) map[ID]string {
		folders := map[ID]string{}
		for _, folder := range r.Namespaces(root) {
			for _, kind := range []string{"tool", "resource", "prompt"} {
				for name, declarations := range Of(r, root, folder).Declared(kind) {
					for _, d := range declarations {
						if d.Namespace != folder {
							folders[ID{d.Namespace, kind, name}] = folder
						}
					}
				}
			}
		}
		return folders
	})
}
