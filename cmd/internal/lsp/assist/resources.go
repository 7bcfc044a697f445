package assist

import "slices"

// resourceSource is the source of the resource whose key or value is at the cursor.
func (c *Cursor) resourceSource() string { return c.value(c.token.parent).Get("source").Text() }

// resourceKeys hides those that the resource's source has no use for.
func (c *Cursor) resourceKeys() []Item {
	own := append([]string{"source", "description"}, resourceKinds[c.resourceSource()].keys...)
	items := explained("resource", keys["resource"]...)
	for i, item := range items {
		items[i].isHidden = !slices.Contains(own, item.Label)
	}
	return items
}

func (c *Cursor) inQuery() bool { return c.enclosing("query") != nil }

// fitToQuery hides what only a tool may have, if the cursor is in a resource's query.
func (c *Cursor) fitToQuery(items []Item) []Item {
	if !c.inQuery() {
		return items
	}
	for i, item := range items {
		items[i].isHidden = item.isHidden || slices.Contains(onlyForTools, item.Label)
	}
	return items
}
